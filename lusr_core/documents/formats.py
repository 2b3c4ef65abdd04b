"""Tell a file's format by its bytes. Only the formats that are plain text need its name as well."""

import re
from pathlib import PurePosixPath

from ..errors import InputError
from .archives import open_zip
from .json_lines import looks_like_json_lines
from .limits import check_markup_size

_WEB_PAGE = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)", re.IGNORECASE)
_PACKAGES = {
    "docx": re.compile(r"word/document\d*\.xml"),
    "xlsx": re.compile(r"xl/workbook\.xml"),
    "odt": re.compile(r"content\.xml"),
    "other": re.compile(r"\[Content_Types\]\.xml|Index/Document\.iwa"),
}


def binary_format(data: bytes) -> str | None:
    """`pdf`, `rtf`, `docx`, `xlsx`, `odt`, `zip`, or None for what should be text."""
    if data[:1024].lstrip().startswith(b"%PDF-"):
        return "pdf"
    if data.startswith(rb"{\rtf"):
        return "rtf"
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            "This is an old Word or Excel file, or one locked with a password. Save it as docx or xlsx, unlocked."
        )
    if not data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return None
    archive = open_zip(data)
    names = archive.namelist()
    kind = next((kind for kind, part in _PACKAGES.items() if any(map(part.fullmatch, names))), "zip")
    if kind == "other":
        raise InputError("This is a presentation or an Apple Pages file. Export it as docx or PDF.")
    if kind != "zip":
        check_markup_size(sum(entry.file_size for entry in archive.infolist() if entry.filename.endswith(".xml")))
    return kind


def text_format(text: str, name: str) -> str:
    """`html`, `table`, `json` or `text`."""
    suffix = PurePosixPath(name.lower().removesuffix(".gz")).suffix
    if suffix in (".gdoc", ".gsheet"):
        raise InputError("This is only a link to a Google document. Download the document itself as docx.")
    if not text.strip():
        return "text"
    if suffix in (".html", ".htm") or _WEB_PAGE.match(text[:1024]):
        return "html"
    if suffix in (".csv", ".tsv"):
        return "table"
    if suffix in (".jsonl", ".ndjson", ".json") or (not suffix and looks_like_json_lines(text)):
        return "json"
    return "text"
