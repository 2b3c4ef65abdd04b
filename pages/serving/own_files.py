"""A folder for each running server's uploads, downloads and scratch files, which goes when the server has gone."""

import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest import mock

from filelock import FileLock

_PREFIX = "lusr-server-"
_NAME_BYTES = 8
_SERVED = "served"


@contextmanager
def own_folder() -> Iterator[Path]:
    """First removes the folders of servers that were killed. The system frees a lock however its holder ends."""
    parent = Path(os.environ.get("GRADIO_TEMP_DIR") or tempfile.gettempdir()).absolute()
    parent.mkdir(parents=True, exist_ok=True)
    for left in parent.glob(_PREFIX + "[0-9a-f]" * 2 * _NAME_BYTES):
        with suppress(OSError), _held(left):  # still in use, or another user's
            pass
    folder = parent / f"{_PREFIX}{secrets.token_hex(_NAME_BYTES)}"
    with (
        _held(folder),
        mock.patch.dict(os.environ, GRADIO_TEMP_DIR=str(folder / _SERVED)),
        mock.patch.object(tempfile, "tempdir", str(folder)),
    ):
        folder.mkdir(0o700)
        yield folder


def tend(folder: Path, kept_seconds: float) -> None:
    """Keep the system's cleaner of idle files away, and delete uploads that broke off, which Gradio overlooks."""
    with suppress(OSError):
        folder.mkdir(0o700, exist_ok=True)
        for path in (folder, folder.with_suffix(".lock")):
            os.utime(path)
        for path in (folder / _SERVED).glob("*"):
            if path.is_file() and time.time() - path.stat().st_mtime > kept_seconds:
                path.unlink()


@contextmanager
def _held(folder: Path) -> Iterator[None]:
    lock = folder.with_suffix(".lock")
    with FileLock(lock, blocking=False, mode=0o600):
        try:
            yield
        finally:
            shutil.rmtree(folder, ignore_errors=True)
    lock.unlink(missing_ok=True)
