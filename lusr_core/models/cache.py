"""Keep what is slow to build on disk. An entry is written whole or not at all, and checked whenever it is read."""

import hashlib
import os
import re
import shutil
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from huggingface_hub.constants import HF_ASSETS_CACHE

from ..errors import LusrError
from ..storage import StoredModel

CACHE_VARIABLE = "LUSR_CACHE"
MAX_CACHE_BYTES = 1_000_000_000

_INDEX_FILE = "index.json"
_KEY_LENGTH = 24
# The user may name a folder that holds other things, so only names of this shape are ever deleted.
_ENTRY_NAME = re.compile(rf"compiled-[0-9a-f]{{{_KEY_LENGTH}}}(\.partial)?")
_LOCK_SECONDS = 300
_BLOCK_BYTES, _BLOCKS = 16_384, 1024

Parts = Mapping[str, bytes]


class _Index(StoredModel):
    FORMAT = "lusr-cache-entry"
    WORKING_FILE = True

    checksums: dict[str, int]


def cache_folder() -> Path:
    return Path(os.environ.get(CACHE_VARIABLE) or Path(HF_ASSETS_CACHE) / "lusr").expanduser().absolute()


def cache_key(files: Iterable[Path], *facts: str, content: Iterable[bytes] = ()) -> str:
    """From the files' contents, wherever they lie. One over 16 MB is sampled evenly, as weights hashes are."""
    hashed = hashlib.sha256(repr(facts).encode())
    for part in content:
        hashed.update(part)
    for path in files:
        size = path.stat().st_size
        hashed.update(f"{path.name} {size}".encode())
        with path.open("rb") as file:
            for start in range(0, size, max(_BLOCK_BYTES, size // _BLOCKS)):
                file.seek(start)
                hashed.update(file.read(_BLOCK_BYTES))
    return hashed.hexdigest()[:_KEY_LENGTH]


class CacheEntry:
    """Named parts that `build` makes together. It runs whenever a part that is asked for is absent or damaged."""

    def __init__(self, key: str, build: Callable[[], Parts]) -> None:
        self._folder = cache_folder() / f"compiled-{key}"
        self._build = build
        self._unsaved: Parts = {}

    def read(self, name: str) -> bytes:
        if name in self._unsaved:
            return self._unsaved[name]
        if (part := self._saved(name)) is not None:
            return part
        with self._lock():
            if (part := self._saved(name)) is not None:  # by the process that held the lock
                return part
            parts = self._build()
            try:
                self._save(parts)
            except OSError as error:
                self._unsaved = parts
                print(
                    f"Cannot write to {self._folder.parent} ({error.strerror}), so every start will be this slow. "
                    f"Set {CACHE_VARIABLE} to a folder that can be written.",
                    file=sys.stderr,
                )
            return parts[name]

    def file(self, name: str) -> Path | bytes:
        """Where a part lies, once it is known to be whole. The part itself if it is empty, or could not be saved."""
        part = self.read(name)
        return self._folder / name if part and name not in self._unsaved else part

    def _saved(self, name: str) -> bytes | None:
        try:
            checksums, part = _Index.load(self._folder / _INDEX_FILE).checksums, (self._folder / name).read_bytes()
        except (OSError, LusrError):
            return None
        with suppress(OSError):
            os.utime(self._folder)  # the entries that were used longest ago are deleted first
        return part if zlib.crc32(part) == checksums.get(name) else None

    @contextmanager
    def _lock(self) -> Iterator[None]:
        """Workers that start together build once. A folder that cannot be locked is used without the lock."""
        from filelock import FileLock  # it imports asyncio, which a warm start need not wait for

        with ExitStack() as stack:
            with suppress(OSError, NotImplementedError):
                self._folder.parent.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(self._folder.with_name("compiled.lock"), timeout=_LOCK_SECONDS))
            yield

    def _save(self, parts: Parts) -> None:
        partial = self._folder.with_suffix(".partial")
        try:
            partial.mkdir(parents=True, exist_ok=True)
            for name, part in parts.items():
                (partial / name).write_bytes(part)
            _Index(checksums={name: zlib.crc32(part) for name, part in parts.items()}).save(partial / _INDEX_FILE)
            shutil.rmtree(self._folder, ignore_errors=True)
            partial.rename(self._folder)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
        with suppress(OSError):
            self._make_room()

    def _make_room(self) -> None:
        entries = [each for each in self._folder.parent.iterdir() if _ENTRY_NAME.fullmatch(each.name)]
        total = 0
        for entry in sorted(entries, key=lambda each: (each != self._folder, -each.stat().st_mtime)):
            total += sum(file.stat().st_size for file in entry.iterdir())
            if total > MAX_CACHE_BYTES and entry != self._folder:
                shutil.rmtree(entry, ignore_errors=True)
