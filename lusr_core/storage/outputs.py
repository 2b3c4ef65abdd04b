"""Every output goes through here. It replaces only what LUSR wrote and no one has changed, whole or not at all.

Call `check` before the long work. `writing` checks again, since a file may have been changed meanwhile.
"""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from .ownership import LIST_FILE, Lists, file_hash, opens_with, write_list
from .staging import STAGE, files_in, finish_killed_swap, in_use, is_staged, staged, swap, to_disk

_WAY_OUT = "Move it away or delete it, or write somewhere else."
# Release 0.1.0 left these behind when it was killed, and they may hold students' names.
_ABANDONED = ".lusr-new-*"


@dataclass(frozen=True)
class OutputFile:
    path: Path
    opening: bytes
    """A pattern for how a file of this kind starts. One of another kind is never replaced, even if LUSR wrote it."""
    opening_is_proof: bool = True
    """Whether a file that has no record, as one from release 0.1.0 or another computer, is LUSR's if it starts so."""

    def check(self) -> None:
        path = self.path.resolve()
        _check_place(path.parent)
        if _holds_something(path):
            if not (path.is_file() and opens_with(path, self.opening)):
                raise InputError(f"{path} holds something else, which LUSR will not replace. {_WAY_OUT}")
            _check_own(path, Lists(), lambda _: self.opening_is_proof)

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Gives the path to write, which takes the file's place when the block ends."""
        path = self.path.resolve()
        if is_staged(path):  # part of a larger output
            path.parent.mkdir(parents=True, exist_ok=True)
            yield path
            return
        with staged(path.with_name(f".{path.name[-50:]}{STAGE}"), self.path) as folder:
            yield (new := folder / path.name)
            to_disk(new)
            self.check()
            Lists().add(path, file_hash(new))
            new.replace(path)

    def write_text(self, text: str) -> None:
        with self.writing() as new:
            new.write_text(text, encoding="utf-8")


@dataclass(frozen=True)
class OutputFolder:
    path: Path
    parts: Sequence[str]
    """The names, or glob patterns, of the files that an output of this kind may have. Other files are left alone."""
    recognises: Callable[[Path], bool]
    """Whether a file that has no record, as one from release 0.1.0, is LUSR's by the look of it."""
    marks: Sequence[str] = ()
    """If any are given, the folder must be new or empty, or hold one of these parts."""

    def check(self) -> None:
        folder, lists = self.path.resolve(), Lists()
        _check_place(folder)
        finish_killed_swap(folder)
        marked = (path for mark in self.marks for path in folder.glob(mark) if self._is_listed(path, lists))
        if self.marks and any(folder.glob("[!.]*")) and not any(marked):
            raise InputError(f"{self.path} holds other files. Give a new folder.")
        self._earlier(folder, lists)

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Gives an empty folder, whose files take the place of the earlier output when the block ends."""
        folder = self.path.resolve()
        if is_staged(folder):  # part of a larger output
            folder.mkdir(parents=True, exist_ok=True)
            yield folder
            return
        _check_place(folder)
        with staged(folder / STAGE, self.path) as new:
            for abandoned in folder.glob(_ABANDONED):
                shutil.rmtree(abandoned)
            yield new
            self._replace(folder, new)

    def _replace(self, folder: Path, new: Path) -> None:
        lists = Lists()
        written = {name.as_posix(): file_hash(new / name) for name in files_in(new) if name.name != LIST_FILE}
        earlier = self._earlier(folder, lists)
        for name, new_hash in written.items():
            to_disk(new / name)
            if os.path.lexists(path := folder / name) and path not in earlier:
                if not (path.is_file() and file_hash(path) == new_hash):
                    _check_own(path, lists, self.recognises)
                earlier.add(path)
        listed = lists.of_folder(folder).items()
        staying = {name: own for name, own in listed if folder / name not in earlier and (folder / name).exists()}
        write_list(new / LIST_FILE, staying | {name: [new_hash] for name, new_hash in written.items()})
        # Where letter case is ignored, two of these can be one file.
        swap(folder / STAGE, filter(os.path.lexists, [*sorted(earlier), folder / LIST_FILE]))

    def _earlier(self, folder: Path, lists: Lists) -> set[Path]:
        """The files of the earlier output. Someone else's file that only fits a pattern is not among them."""
        named = {folder / part for part in self.parts if "*" not in part}
        fitting = {path for part in self.parts if "*" in part for path in folder.glob(part)}
        earlier = {*filter(os.path.lexists, named), *(path for path in fitting if self._is_listed(path, lists))}
        for path in sorted(earlier):
            _check_own(path, lists, self.recognises)
        return earlier

    def _is_listed(self, path: Path, lists: Lists) -> bool:
        return path.is_file() and bool(lists.hashes(path) or self.recognises(path))


def _holds_something(path: Path) -> bool:
    """Not so an empty file, such as `mktemp` makes."""
    return os.path.lexists(path) and not (path.is_file() and path.stat().st_size == 0)


def _check_own(path: Path, lists: Lists, recognises: Callable[[Path], bool]) -> None:
    if not _holds_something(path):
        return
    hashes = lists.hashes(path)
    if not path.is_file() or not (hashes or recognises(path)):
        raise InputError(f"LUSR did not write {path}, or cannot tell that it is unchanged. {_WAY_OUT}")
    if hashes and file_hash(path) not in hashes:
        raise InputError(f"{path} has been changed since LUSR wrote it, so it will not be replaced. {_WAY_OUT}")
    try:
        path.open("r+b").close()
    except PermissionError as error:
        raise in_use(path) from error


def _check_place(folder: Path) -> None:
    nearest = next((place for place in (folder, *folder.parents) if os.path.exists(place)), folder)
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"{nearest} is not a folder that LUSR can write in. Give another place.")
