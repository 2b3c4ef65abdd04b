"""Web pages and fragments, given as UTF-8."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import unquote

import cssselect2
from lxml import etree, html

from ...text.blocks import APART, BlockKind
from ...text.screening import reads_as_sentences
from ..reading import Reading
from .css import StyleSheets, indents_of, styled
from .flow import Flow, flowed, reviewed
from .formulas import linear
from .look import Look
from .styles import kind_of_style

_KINDS = {"blockquote": BlockKind.QUOTATION, "pre": BlockKind.CODE, "caption": BlockKind.TABLE} | {
    f"h{level}": BlockKind.HEADING for level in range(1, 7)
}
_BLOCKS = frozenset(
    {
        "p",
        "div",
        "li",
        "dt",
        "dd",
        "ul",
        "ol",
        "hr",
        "section",
        "article",
        "main",
        "aside",
        "table",
        "center",
        "address",
    }
    | {"header", "footer", "figure", "figcaption", "details", "summary", "body", "textarea", *_KINDS}
)
_UNSHOWN = frozenset({"head", "title", "script", "style", "noscript", "nav", "svg", "select", "button", "rt", "iframe"})
_TYPEWRITER = frozenset({"code", "tt", "kbd", "samp"})
# Classes, roles and ids, as Word, LibreOffice, Google Docs, pandoc and epub books give them.
_NOTE = re.compile(r"(?:^|\s)(?:(?:doc-|mso|sd)?(?:foot|end|rear)note(?:s|text|\d+)?|(?:ftn|edn)\d+)(?:\s|$)")
_NOTE_MARK = re.compile(
    r"noteref|note-ref|notereference|noteanc|notesym|backlink|note-back|ftnt_ref|pagebreak|msocomanchor|msocomoff|msocommentreference"
)
_COMMENT = re.compile(r"(?:^|\s)(?:msocomtxt|msocommenttext|comment-start|comments)(?:\s|$)")
_REFERENCES = re.compile(r"(?:^|\s)(?:(?:doc-)?bibliography|csl-entry|csl-bib-body)(?:\s|$)")
_FURNITURE = re.compile(r"(?:^|\s)(?:banner|contentinfo|navigation|doc-page(?:header|footer)|cmnt(?:_ref)?\d+)(?:\s|$)")


def read(data: bytes) -> Reading:
    root = parse_page(data)
    return reviewed(lambda flow: add_page(flow, root))


def parse_page(data: bytes) -> Any:
    parser = html.HTMLParser(encoding="utf-8", remove_pis=True, huge_tree=True)
    root = etree.fromstring(data, parser) if data.strip() else None
    return html.Element("html") if root is None else root


def add_page(flow: Flow, root: Any, linked_styles: Iterable[str] = ()) -> None:
    for comment in list(root.iter(etree.Comment)):
        # Editors leave comments of their own, which are nothing to warn of.
        if "<" not in (comment.text or "") and reads_as_sentences(comment.text or ""):
            hidden = html.Element("template")
            hidden.text = comment.text
            comment.addprevious(hidden)
    etree.strip_tags(root, etree.Comment)
    own_styles = (style.text or "" for style in root.iter("style") if style.get("media") != "print")
    page = _Page(flow, StyleSheets([*linked_styles, *own_styles]))
    page.walk(cssselect2.ElementWrapper.from_html_root(root), _Place())
    flow.end_paragraph()


@dataclass(frozen=True)
class _Place:
    look: Look = Look()  # noqa: RUF009
    kind: BlockKind = BlockKind.PROSE
    indent: float | None = 0
    keeps_lines: bool = False
    right_indent: float = 0


class _Page:
    def __init__(self, flow: Flow, styles: StyleSheets) -> None:
        self._flow, self._styles = flow, styles

    def walk(self, wrapper: Any, around: _Place) -> None:
        element, flow = wrapper.etree_element, self._flow
        name = element.tag
        labels = " ".join(element.get(key, "") for key in ("class", "role", "epub:type", "id")).lower()
        if name in _UNSHOWN or _NOTE_MARK.search(labels) or _is_furniture(element, labels):
            return
        place = self._place(wrapper, labels, around)
        if name in ("ins", "del"):
            author = element.get("data-author") or element.get("data-username") or unquote(element.get("cite", ""))
            with flow.change(author, name == "del"):
                self._walk_children(wrapper, place)
        elif name == "br":
            flow.add("\n", around.look)
        elif name == "math":
            is_displayed = element.get("display") == "block"
            flow.add(flowed(linear(element)), replace(place.look, is_typewriter=is_displayed))
        elif around.kind not in APART and (aside := _kind_of_aside(element, labels)):
            with flow.aside(aside):
                self._walk_children(wrapper, replace(place, kind=aside))
        elif name in ("tr", "td", "th"):
            with flow.row() if name == "tr" else flow.cell():
                self._walk_children(wrapper, place)
        elif name in _BLOCKS:
            flow.end_paragraph(around.kind, around.indent, around.right_indent)
            self._walk_children(wrapper, place)
            flow.end_paragraph(place.kind, place.indent, place.right_indent)
        else:
            self._walk_children(wrapper, place)

    def _place(self, wrapper: Any, labels: str, around: _Place) -> _Place:
        element, style = wrapper.etree_element, self._styles.style(wrapper)
        name = element.tag
        look = styled(around.look, style)
        if element.get("hidden") is not None or name == "template":
            look = replace(look, is_removed=True)
        if name in _TYPEWRITER or name == "sup":
            look = replace(look, is_raised=True) if name == "sup" else replace(look, is_typewriter=True)
        keeps_lines = (
            around.keeps_lines or name in ("pre", "textarea") or style.get("white-space", "").startswith("pre")
        )
        if name not in _BLOCKS:
            return replace(around, look=look, keeps_lines=keeps_lines)
        classes = (each.removeprefix("Mso") for each in element.get("class", "").split())
        kind = _KINDS.get(name) or (next(filter(None, map(kind_of_style, classes)), None) if name == "p" else None)
        kind = BlockKind.REFERENCE if _REFERENCES.search(labels) else kind
        if name == "blockquote" and style.get("border") == "none":  # how a browser's editor indents
            kind = None
        if kind is None or around.kind not in (BlockKind.PROSE, BlockKind.HEADING):
            kind = around.kind
        left, right = indents_of(style)
        indent = None if left is None or around.indent is None or name in ("li", "dd") else around.indent + left
        return _Place(look, kind, indent, keeps_lines, around.right_indent + right)

    def _walk_children(self, wrapper: Any, place: _Place) -> None:
        self._add(wrapper.etree_element.text, place)
        for child in wrapper.iter_children():
            self.walk(child, place)
            self._add(child.etree_element.tail, place)

    def _add(self, text: str | None, place: _Place) -> None:
        if text:
            self._flow.add(text if place.keeps_lines else flowed(text), place.look)


def _kind_of_aside(element: Any, labels: str) -> BlockKind | None:
    """Google Docs starts a note or a comment with a link back to its place, and gives each comment a box."""
    link = element.find("a" if element.tag == "p" else "p/a") if element.tag in ("p", "div") else None
    target = "" if link is None else link.get("id", "")
    is_a_box = element.tag == "p" or (link is not None and link.getparent() is element[0])
    is_a_comment = "comment" in (element.tag, element.get("role")) or (element.tag == "aside" and "comment" in labels)
    if is_a_comment or _COMMENT.search(labels) or (is_a_box and re.fullmatch(r"cmnt\d+", target)):
        return BlockKind.COMMENT
    return BlockKind.NOTE if _NOTE.search(labels) or (is_a_box and re.fullmatch(r"ftnt\d+", target)) else None


def _is_furniture(element: Any, labels: str) -> bool:
    """A page's own header or footer, unless it holds the title or whole paragraphs."""
    if _FURNITURE.search(labels) or (element.tag == "div" and element.get("title") in ("header", "footer")):
        return True
    is_outermost = element.tag in ("header", "footer") and element.getparent().tag == "body"
    return is_outermost and element.find(".//h1") is None and not reads_as_sentences(element.text_content())
