"""Tell a file's format by its bytes. Only the formats that are plain text need its name as well."""

import re
from pathlib import PurePosixPath

from ..errors import InputError
from .archives import open_zip, unpack
from .json_lines import looks_like_json_lines
from .limits import check_markup_size
from .tables import looks_like_a_table

_WEB_PAGE = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)", re.IGNORECASE)
_EMAIL = re.compile(r"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?(?:MIME-Version|Message-ID): ", re.IGNORECASE)
_LATEX = re.compile(r"(?:\s*%.*\n)*\s*\\documentclass\b")
_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(?:hei|mif|avi)|BM....\0{4}", re.DOTALL
)
_FLAT_OPEN_DOCUMENT = re.compile(r"\s*(?:<[?!][^>]*>\s*)*<office:document\s")
_FLAT_WORD = re.compile(r"\s*(?:<[?!][^>]*>\s*)*<(?:pkg:package|w:wordDocument)\s")
_ONENOTE = tuple(map(bytes.fromhex, ("e4525c7b8cd8a74d", "a12fff43d9ef764c", "4d53434600000000")))
_OUTLOOK_PART = "__substg1.0_".encode("utf-16-le")
_PACKAGES = {
    "docx": re.compile(r"word/[^/]+\.xml"),
    "xlsx": re.compile(r"xl/workbook\.xml"),
    "pptx": re.compile(r"ppt/presentation\.xml"),
    "epub": re.compile(r"META-INF/container\.xml"),
    "odt": re.compile(r"content\.xml"),
    "apple": re.compile(r"Index/Document\.iwa|Index\.zip|buildVersionHistory\.plist"),
    "other": re.compile(r"\[Content_Types\]\.xml"),
}
_BY_SUFFIX = (
    dict.fromkeys((".html", ".htm", ".xhtml"), "html")
    | dict.fromkeys((".csv", ".tsv"), "table")
    | dict.fromkeys((".jsonl", ".ndjson", ".json"), "json")
    | dict.fromkeys((".md", ".markdown", ".rmd", ".qmd"), "markdown")
    | dict.fromkeys((".eml", ".mht", ".mhtml"), "eml")
    | {".tex": "latex", ".ipynb": "notebook"}
)

APPLE_FILE = (
    "This is a file of Apple Pages, Keynote or Numbers. Open it there, and export it as docx, pptx, xlsx or PDF."
)


def binary_format(data: bytes) -> str | None:
    """`pdf`, `rtf`, `docx`, `xlsx`, `pptx`, `odt`, `epub`, `zip`, or None for what should be text."""
    if data[:1024].lstrip().startswith(b"%PDF-"):
        return "pdf"
    if data.startswith(rb"{\rtf"):
        return "rtf"
    if _PICTURE.match(data):
        raise InputError("This is a picture, and words in pictures are not read. Ask for the typed document.")
    if data.startswith(_ONENOTE):
        raise InputError("This is a OneNote file. Open it in OneNote, and export the page as docx or PDF.")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        if _OUTLOOK_PART in data:
            raise InputError("This is an Outlook message. Save it as .eml or as text, or paste its words.")
        raise InputError(
            "This is an old Word, Excel or PowerPoint file, or one locked with a password. "
            "Save it as docx, xlsx or pptx, unlocked."
        )
    if not data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return None
    archive = open_zip(data)
    names = archive.namelist()
    kind = next((kind for kind, part in _PACKAGES.items() if any(map(part.fullmatch, names))), "zip")
    if kind == "apple":
        raise InputError(APPLE_FILE)
    if kind == "other" and b"wordprocessingml.document.main" in unpack(archive, archive.getinfo("[Content_Types].xml")):
        kind = "docx"
    if kind == "other":
        raise InputError("This Office file is no document, workbook or presentation that LUSR reads. Export it as PDF.")
    if kind != "zip":
        markup = (entry for entry in archive.infolist() if entry.filename.endswith((".xml", "html", ".htm")))
        check_markup_size(sum(entry.file_size for entry in markup))
    return kind


def text_format(text: str, name: str) -> str:
    """`html`, `markdown`, `latex`, `notebook`, `eml`, `odt`, `table`, `json` or `text`."""
    suffix = PurePosixPath(name.lower().removesuffix(".gz")).suffix
    if suffix in (".gdoc", ".gsheet", ".gslides"):
        raise InputError("This is only a link to a Google document. Download the document itself as docx.")
    if not text.strip():
        return "text"
    head = text[:4096]
    if _FLAT_WORD.match(head):
        raise InputError("This is a Word XML file. Open it in Word, and save it as docx.")
    for kind, opening in (("html", _WEB_PAGE), ("latex", _LATEX), ("odt", _FLAT_OPEN_DOCUMENT)):
        if opening.match(head):
            return kind
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if _EMAIL.match(head):
        return "eml"
    if not suffix and looks_like_json_lines(text):
        return "json"
    return "table" if looks_like_a_table(text) else "text"
