"""The first release's readers, which gave bare text. LUSR no longer calls them; `moved` serves those who do."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from typing import Any

from .document import Document
from .isolation import read_apart
from .parsers.flow import flowed
from .parsers.package import Package, local_name
from .reading import Reading
from .roster import Roster
from .submissions import path_parts


def parse_apart(kind: str, data: bytes) -> list[str]:
    return _texts(kind, read_apart(kind, data))


def _parse(kind: str, data: bytes) -> list[str]:
    return _texts(kind, import_module(f"{__package__}.parsers.{kind}").read(data))


def _texts(kind: str, reading: Reading) -> list[str]:
    return [sheet.text for sheet in reading.blocks] if kind == "xlsx" else [reading.text]


parse_docx, parse_html, parse_odt, parse_pdf, parse_rtf, parse_xlsx = (
    partial(_parse, kind) for kind in ("docx", "html", "odt", "pdf", "rtf", "xlsx")
)


def classroom_namer(paths: Iterable[str]) -> Callable[[Document], Document]:
    roster = Roster(path_parts(path)[-1] for path in paths)

    def named(document: Document) -> Document:
        return replace(roster.name(replace(document, id=path_parts(str(document.id))[-1])), id=document.id)

    return named


@dataclass(frozen=True)
class Markup:
    """A format's elements, by their names without namespaces."""

    blocks: frozenset[str]
    left_out: frozenset[str]
    characters: Mapping[str, str]
    is_hidden: Callable[[Any], bool] = lambda element: False
    text_only_in: str | None = None


def package_part(data: bytes, pattern: str) -> Any:
    package = Package(data)
    return package.tree(package.find(pattern))


def visible_text(root: Any, markup: Markup) -> str:
    return re.sub(r" *\n\s*\n *", "\n\n", "".join(_pieces(root, markup))).strip()


def _pieces(element: Any, markup: Markup) -> Iterator[str]:
    if not isinstance(element.tag, str):  # a comment or a processing instruction
        return
    name = local_name(element.tag)
    if name in markup.left_out or markup.is_hidden(element):
        return
    boundary = "\n\n" if name in markup.blocks else ""
    holds_text = markup.text_only_in in (None, name)
    yield boundary + markup.characters.get(name, "")
    if holds_text:
        yield flowed(element.text)
    for child in element:
        yield from _pieces(child, markup)
        if holds_text:
            yield flowed(child.tail)
    yield boundary
