"""The visible text of an XML or HTML tree.

docx2python and odfdo put footnotes, or markers for them, into the running text, so the tree is walked here.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from lxml import etree

from ..archives import open_zip, unpack


@dataclass(frozen=True)
class Markup:
    """A format's elements, by their names without namespaces."""

    blocks: frozenset[str]
    left_out: frozenset[str]
    characters: Mapping[str, str]
    is_hidden: Callable[[Any], bool] = lambda element: False
    text_only_in: str | None = None


def package_part(data: bytes, pattern: str) -> Any:
    archive = open_zip(data)
    entry = next(entry for entry in archive.infolist() if re.fullmatch(pattern, entry.filename))
    return etree.fromstring(unpack(archive, entry), etree.XMLParser(resolve_entities=False, no_network=True))


def local_name(name: str) -> str:
    return name.rpartition("}")[2]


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
        yield _flowed(element.text)
    for child in element:
        yield from _pieces(child, markup)
        if holds_text:
            yield _flowed(child.tail)
    yield boundary


def _flowed(text: str | None) -> str:
    return re.sub(r"\s+", " ", text or "")
