"""Word, as its reader sees it with tracked changes accepted. Comments, headers and field codes are not read.

python-docx and docx2python drop insertions and text boxes or put notes into the running text, so the tree is walked.
"""

from dataclasses import replace
from functools import cached_property
from typing import Any

from ...text.blocks import BlockKind
from ..reading import Reading
from .embedded import read_embedded
from .flow import Flow, flowed
from .formulas import linear
from .look import OFF_PAGE_POINTS, WHITE, Look, hex_colour
from .package import UNITS_A_POINT, Package, attributes, local_name, number
from .properties import word_facts
from .word_styles import Properties, WordStyles, filled, indent_of, placed

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A text box is stored twice: Fallback is the copy for old programs.
_UNSHOWN = frozenset({"moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "rt", "instrText"})
_HALF_A_PAGE = 612 * 792 / 2


def read(data: bytes) -> Reading:
    return _WordFile(Package(data)).read()


class _WordFile:
    def __init__(self, package: Package) -> None:
        self._package, self._main = package, package.find(r"word/document\d*\.xml")
        self._styles = WordStyles(package.tree("word/styles.xml"))
        self._flow = Flow()

    def read(self) -> Reading:
        root = self._package.tree(self._main)
        page = hex_colour(attributes(root.find("{*}background")).get("color")) or WHITE
        self._walk_children(root, Look(background=None if _has_a_backdrop(root) else page), {})
        return replace(self._flow.reading(), facts=word_facts(self._package, root))

    @cached_property
    def _notes(self) -> dict[tuple[str, str | None], Any]:
        trees = {kind: self._package.tree(f"word/{kind}s.xml") for kind in ("footnote", "endnote")}
        return {(kind, attributes(note).get("id")): note for kind, tree in trees.items() for note in tree}

    def _walk_children(self, element: Any, look: Look, inherited: Properties) -> None:
        for child in element:
            if (name := local_name(child.tag)) not in _UNSHOWN:
                self._walk(child, name, look, inherited)

    def _walk(self, element: Any, name: str, look: Look, inherited: Properties) -> None:
        flow = self._flow
        match name:
            case "t":
                flow.add((element.text or "").replace("\n", " "), look)
            case "r":
                self._run(element, look, inherited)
            case "p":
                self._paragraph(element, look)
            case "del":
                flow.add_deleted(" " + "".join(text.text or "" for text in element.iter("{*}delText", "{*}t")))
            case "tbl":
                self._walk_children(element, self._styles.in_table(element, look), {})
            case "tr" if element.find("{*}trPr/{*}del") is None:
                with flow.row():
                    self._walk_children(element, look, {})
            case "tc":
                with flow.cell():
                    self._walk_children(element, filled(look, attributes(element.find("{*}tcPr/{*}shd"))), {})
            case "txbxContent":
                with flow.aside():
                    self._walk_children(element, look, {})
            case "oMath":
                flow.add(flowed(linear(element)), look)
            case "oMathPara":
                flow.add(f" {flowed(linear(element))} ", replace(look, is_typewriter=True))
            case "altChunk":
                part = self._package.related(self._main).get(attributes(element).get("id", ""), "")
                flow.add_blocks(read_embedded(part, self._package.content(part)))
            case _ if name != "tr":
                self._walk_children(element, look, inherited)

    def _paragraph(self, element: Any, around: Look) -> None:
        kind, own, inherited = self._styles.of_paragraph(element)
        self._walk_children(element, placed(around, own), inherited)
        is_drop_cap = own.get("framePr", {}).get("dropCap", "none") != "none"
        if not is_drop_cap and element.find("{*}pPr/{*}rPr/{*}del") is None:
            self._flow.end_paragraph(kind, indent_of(own))

    def _run(self, element: Any, around: Look, inherited: Properties) -> None:
        look = self._styles.look(element, inherited, around)
        for child in element:
            name = local_name(child.tag)
            if name in _CHARACTERS:
                self._flow.add(_CHARACTERS[name], look)
            elif name in ("footnoteReference", "endnoteReference"):
                # Taken out once it is read, so that a note which refers to itself ends.
                note = self._notes.pop((name.removesuffix("Reference"), attributes(child).get("id")), ())
                with self._flow.aside(BlockKind.NOTE):
                    self._walk_children(note, Look(), {})
            elif name in ("drawing", "pict", "AlternateContent"):
                self._drawing(child, replace(around, is_removed=look.is_removed))
            elif name not in _UNSHOWN:
                self._walk(child, name, look, inherited)

    def _drawing(self, element: Any, around: Look) -> None:
        shown = next(iter(element.iterfind("{*}Choice")), element)
        has_picture = shown.find(".//{*}blip") is not None
        if has_picture:
            self._flow.add_picture(*_extent(shown))
        offsets = (abs(number(offset.text)) / UNITS_A_POINT for offset in shown.iter("{*}posOffset"))
        if max(offsets, default=0) > 1.5 * OFF_PAGE_POINTS:
            around = replace(around, is_removed=True)
        boxes = list(shown.iter("{*}txbxContent"))
        for box in boxes:
            if next(box.iterancestors("{*}txbxContent"), None) not in boxes:
                self._walk(box, "txbxContent", _in_box(box, around, has_picture or len(boxes) > 1), {})


def _in_box(box: Any, around: Look, is_in_a_group: bool) -> Look:
    """A fill from the theme is not looked up, and a clear box can lie on anything that floats beside it."""
    shape = box.getparent().getparent()
    colour = attributes(shape.find("{*}spPr/{*}solidFill/*")).get("val") or shape.get("fillcolor", "")[:7]
    if fill := WHITE if colour in ("lt1", "bg1", "white") else hex_colour(colour):
        return replace(around, background=fill)
    is_clear = shape.find("{*}spPr/{*}noFill") is not None or (not colour and shape.find("{*}style") is None)
    floating = box.getroottree().iter("{*}anchor")
    is_alone = not is_in_a_group and next(floating, None) is not None and next(floating, None) is None
    return around if is_clear and is_alone else replace(around, background=None)


def _extent(drawing: Any) -> tuple[float, float]:
    size = attributes(drawing.find(".//{*}extent"))
    return number(size.get("cx")) / UNITS_A_POINT, number(size.get("cy")) / UNITS_A_POINT


def _has_a_backdrop(root: Any) -> bool:
    behind = (_extent(anchor) for anchor in root.iter("{*}anchor") if anchor.get("behindDoc") in ("1", "true"))
    return any(width * height > _HALF_A_PAGE for width, height in behind)
