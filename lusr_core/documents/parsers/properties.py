"""The properties of Word, OpenDocument and PDF files. Damaged ones are passed over, so that the text is still read."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from lxml import etree
from pydantic import TypeAdapter

from ..facts import FileFacts
from .package import Package, parse_xml

_LONGEST = 200
_PDF_DATE = re.compile(r"(?:D:)?(\d{8})(\d{4}(?:\d\d)?)?(Z|[+-]\d\d(?:'?\d\d)?)?")


def word_facts(package: Package, body: Any) -> FileFacts:
    core, application = (_values(package.content(f"docProps/{name}.xml")) for name in ("core", "app"))
    return FileFacts(
        author=core.get("creator"),
        last_editor=core.get("lastModifiedBy"),
        created=_date(core.get("created")),
        modified=_date(core.get("modified")),
        editing_minutes=_count(application.get("TotalTime")),
        revisions=_count(core.get("revision")),
        program=application.get("Application"),
        # An empty one marks a paragraph's end, and is part of the change beside it.
        tracked_insertions=sum(len(change) > 0 for change in body.iter("{*}ins", "{*}moveTo")),
        tracked_deletions=sum(len(change) > 0 for change in body.iter("{*}del", "{*}moveFrom")),
    )


def open_document_facts(stored: bytes, body: Any) -> FileFacts:
    meta = _values(stored)
    return FileFacts(
        author=meta.get("initial-creator"),
        last_editor=meta.get("creator"),
        created=_date(meta.get("creation-date")),
        modified=_date(meta.get("date")),
        editing_minutes=_minutes(meta.get("editing-duration")),
        revisions=_count(meta.get("editing-cycles")),
        program=meta.get("generator", "").partition("$")[0] or None,
        tracked_insertions=len(body.findall("{*}tracked-changes/*/{*}insertion")),
        tracked_deletions=len(body.findall("{*}tracked-changes/*/{*}deletion")),
    )


def pdf_facts(document: Any) -> FileFacts:
    found = {}
    for name in ("Author", "Creator", "Producer", "CreationDate", "ModDate"):
        with suppress(UnicodeError):
            found[name] = _line(document.get_metadata_value(name))
    return FileFacts(
        author=found.get("Author") or None,
        created=_pdf_date(found.get("CreationDate", "")),
        modified=_pdf_date(found.get("ModDate", "")),
        program=", ".join(dict.fromkeys(filter(None, map(found.get, ("Creator", "Producer"))))) or None,
    )


def _values(part: bytes) -> Mapping[str, str]:
    with suppress(etree.XMLSyntaxError):
        elements = parse_xml(part).iter(etree.Element)
        return {etree.QName(element).localname: text for element in elements if (text := _line(element.text))}
    return {}


def _line(text: str | None) -> str:
    return " ".join((text or "")[:_LONGEST].split())


def _count(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() else None


def _minutes(duration: str | None) -> int | None:
    with suppress(ValueError):
        return round(TypeAdapter(timedelta).validate_python(duration).total_seconds() / 60)
    return None


def _date(text: str | None) -> str | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text or "").isoformat(timespec="seconds")
    return None


def _pdf_date(text: str) -> str | None:
    found = _PDF_DATE.match(text)
    return found and _date(f"{found[1]}T{found[2] or '0000'}{found[3] or ''}".replace("'", ""))
