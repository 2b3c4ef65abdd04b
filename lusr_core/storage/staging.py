"""Write in a hidden folder beside the final place, and then swap the files by renaming them.

The hidden folder is an ordinary one, because on Windows a file from a private temporary folder stays private.
New files are written in `new/`, and the earlier ones are moved to `old/`. Renaming `new/` to `ready/` then decides the
swap: one that stops before that is undone, and one that stops after it is completed. The folder itself is never
renamed, since it may be a mount point, a shell's working folder or shared with other people.
"""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import InputError, LusrError

STAGE = ".lusr-writing"

_LOCK_SECONDS = 3


class WriteError(LusrError, OSError):
    """The disk is full, or a file cannot be written for another reason."""


def is_staged(path: Path) -> bool:
    return any(part.endswith(STAGE) for part in path.parts)


def files_in(folder: Path) -> list[Path]:
    """Relative to the folder."""
    return sorted(Path(place, name).relative_to(folder) for place, _, names in os.walk(folder) for name in names)


@contextmanager
def alone(lock_file: Path, output: Path, seconds: float = _LOCK_SECONDS) -> Iterator[None]:
    """Keep other runs from the output, and leave no lock file."""
    from filelock import FileLock, Timeout  # slow to import, and most runs write nothing

    lock = FileLock(lock_file, timeout=seconds)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"Another run is writing {output}. Stop it, or write somewhere else.") from None
    try:
        yield
    finally:
        if os.name != "nt":  # where releasing it does so
            lock_file.unlink(missing_ok=True)
        lock.release()


@contextmanager
def explained(output: Path) -> Iterator[None]:
    """Give a failed write its output and its cause."""
    try:
        yield
    except LusrError:
        raise
    except Exception as error:
        # safetensors and tokenizers report a full disk with errors of their own.
        if not isinstance(error, OSError) and "(os error" not in str(error):
            raise
        file = getattr(error, "filename2", None) or getattr(error, "filename", None)
        if file and not is_staged(Path(str(file))):  # it names its own file, which may be an input
            raise
        failure = WriteError(f"Cannot write {output}: {getattr(error, 'strerror', None) or error}.")
        failure.errno = getattr(error, "errno", None)
        raise failure from error


@contextmanager
def staged(stage: Path, output: Path) -> Iterator[Path]:
    """An empty folder for the new files. Whatever happens, nothing of it stays, nor any empty folder made for it."""
    made = [folder for folder in stage.parents if not folder.exists()]
    try:
        with explained(output):
            stage.parent.mkdir(parents=True, exist_ok=True)
            with alone(_lock_file(stage), output):
                _settle(stage)
                try:
                    (stage / "new").mkdir(parents=True)
                    yield stage / "new"
                finally:
                    _settle(stage)
    finally:
        _remove_if_empty(made)


def swap(stage: Path, earlier: Iterable[Path]) -> None:
    """Take the `earlier` files out of the stage's folder. `staged` then moves the new ones in, or these back."""
    for path in earlier:
        within = path.relative_to(stage.parent)
        try:
            _move(path, stage / "old" / within)
        except PermissionError as error:
            raise in_use(path) from error
        _remove_if_empty(stage.parent / folder for folder in within.parents[:-1])
    (stage / "new").rename(stage / "ready")


def finish_killed_swap(folder: Path) -> None:
    """Before a folder is read or checked, so that it holds all the old files or all the new ones."""
    stage = folder.resolve() / STAGE
    if os.path.isdir(stage / "old") or os.path.isdir(stage / "ready"):
        with explained(folder), alone(_lock_file(stage), folder):
            _settle(stage)


def in_use(path: Path) -> WriteError:
    return WriteError(
        f"{path} is open in another program, or is read-only, so nothing was replaced. "
        "Close it or make it writable, and try again."
    )


def to_disk(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def _settle(stage: Path) -> None:
    source = stage / ("ready" if (stage / "ready").exists() else "old")
    for name in files_in(source) if source.resolve() == source else ():  # a downloaded folder may hold links
        target = stage.parent / name
        if not os.path.lexists(target):
            _move(source / name, target)
    for spent in (stage / "old", stage):  # in this order: without `ready/`, old files would be moved back
        if spent.exists():
            shutil.rmtree(spent)


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.replace(target)


def _remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()


def _lock_file(stage: Path) -> Path:
    return stage.with_name(f"{stage.name}.lock")
