"""Zip and gzip, unpacked in memory: nothing in an archive is ever written to disk."""

import gzip
import io
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from ..errors import InputError
from . import limits

_CLUTTER_PREFIXES = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, NotImplementedError, OverflowError)
_DIRECTORY_ENTRY, _PARTS_A_FILE = b"PK\x01\x02", 20
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


def is_clutter(name: str) -> bool:
    """Hidden files, and what macOS, Windows and Word leave beside documents."""
    return name not in (".", "..") and name.startswith(_CLUTTER_PREFIXES)


def resource_folders(paths: Iterable[str]) -> tuple[str, ...]:
    """Where a browser would have saved the scripts and pictures of the web pages among `paths`."""
    return tuple(f"{path.rpartition('.')[0]}_files/" for path in paths if path.endswith((".html", ".htm")))


def gunzip(data: bytes, budget: limits.UnpackBudget) -> bytes:
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"The gzip file is damaged: {error}.") from error
    budget.spend(len(unpacked))
    limits.check_file_size(len(unpacked))
    return unpacked


def open_zip(data: bytes) -> zipfile.ZipFile:
    # Listing millions of entries takes longer than counting their marks. Each Word file inside can show a few more.
    if data.count(_DIRECTORY_ENTRY) > _PARTS_A_FILE * limits.MAX_FILES:
        raise InputError(f"The archive holds more than {limits.MAX_FILES} files. Split it into smaller ones.")
    try:
        return zipfile.ZipFile(io.BytesIO(data))
    except _ZIP_ERRORS as error:
        raise InputError("The file is damaged or cut short. Download it, or ask for it, again.") from error


def members(archive: zipfile.ZipFile, budget: limits.UnpackBudget) -> dict[str, zipfile.ZipInfo]:
    """The files by path, in order. A second file of one path is numbered."""
    entries = archive.infolist()
    budget.spend(sum(entry.file_size for entry in entries), sum(not entry.filename.endswith("/") for entry in entries))
    paths = [_path(entry) for entry in entries]
    resources = resource_folders(paths)
    seen: Counter[str] = Counter()
    found = {}
    for path, entry in sorted(zip(paths, entries, strict=True), key=lambda pair: pair[0]):
        if path.endswith("/") or path.startswith(resources) or any(map(is_clutter, path.split("/"))):
            continue
        numbered = path
        while numbered in found:
            seen[path] += 1
            stem, dot, suffix = path.rpartition(".")
            numbered = f"{stem} ({seen[path] + 1}).{suffix}" if dot else f"{path} ({seen[path] + 1})"
        found[numbered] = entry
    return found


def unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    limits.check_file_size(entry.file_size)
    if entry.flag_bits & _ENCRYPTED:
        raise InputError("The file is locked with a password. Unpack the archive first.")
    # Python unpacks the other methods without regard to the declared size.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("The file is packed in an unusual way. Unpack the archive first.")
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)
    except _ZIP_ERRORS as error:
        raise InputError("The archive's copy of this file is damaged.") from error


def _path(entry: zipfile.ZipInfo) -> str:
    path = entry.filename
    if not entry.flag_bits & _UTF8_NAME:  # many programs write UTF-8 names and do not say so
        with suppress(UnicodeError):
            path = path.encode("cp437").decode()
    return path.replace("\\", "/")
