"""Word, as its reader sees it, without headers and field codes.

python-docx and docx2python drop insertions and text boxes or put notes into the running text, so the tree is walked.
"""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any

from ...text.blocks import Block, BlockKind, running_text
from ..reading import Reading
from .drawings import Theme
from .embedded import read_embedded
from .flow import Flow, flowed, reviewed
from .formulas import linear
from .look import OFF_PAGE_POINTS, WHITE, Look, hex_colour
from .package import UNITS_A_POINT, Package, attributes, local_name, number
from .properties import word_facts
from .word_styles import Properties, WordStyles, indent_of, right_indent_of

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSHOWN = frozenset({"moveFrom", "pPr", "rPr", "sdtPr", "rt", "instrText"})
_OPPOSITES = {"ins": "del", "del": "ins", "moveFrom": "moveTo", "moveTo": "moveFrom"}
_ASIDES = {"footnote": BlockKind.NOTE, "endnote": BlockKind.NOTE, "comment": BlockKind.COMMENT}
_HALF_A_PAGE = 612 * 792 / 2


def read(data: bytes) -> Reading:
    return _WordFile(Package(data)).read()


class _WordFile:
    def __init__(self, package: Package) -> None:
        self._package, self._main = package, package.related("").get("officeDocument", "word/document.xml")
        self._root, self._theme = package.tree(self._main), Theme(self._part("theme"))
        self._styles = WordStyles(self._part("styles"), self._theme)

    def read(self) -> Reading:
        facts = word_facts(self._package, self._root)
        # Google Docs numbers no editing sessions, and has no tracked changes but suggestions.
        is_from_google = attributes(self._root.find("*/{*}p")).get("rsidR") == "00000000"
        reading = replace(reviewed(self._read_into, facts.author, is_from_google), facts=facts)
        if not (changes := list(self._root.iter(*(f"{{*}}{name}" for name in _OPPOSITES)))):
            return reading
        accepted = self._all_accepted(unless=reading.text)
        for change in changes:  # to reject a change is to accept its opposite
            name = local_name(change.tag)
            change.tag = change.tag.removesuffix(name) + _OPPOSITES[name]
        return replace(reading, before_changes=self._all_accepted(unless=reading.text), with_suggestions=accepted)

    def _all_accepted(self, unless: str) -> list[Block]:
        self._read_into(flow := Flow())
        blocks = [block for block in flow.blocks() if not block.stands_apart]
        return [] if running_text(blocks) == unless else blocks

    def _part(self, kind: str) -> Any:
        return self._package.tree(self._package.related(self._main).get(kind, f"word/{kind}.xml"))

    def _read_into(self, flow: Flow) -> None:
        self._flow = flow
        self._asides = {(kind, attributes(each).get("id")): each for kind in _ASIDES for each in self._part(f"{kind}s")}
        flow.commenters.update(attributes(each).get("author") for each in self._asides.values())
        page = self._styles.colour(attributes(self._root.find("{*}background")), "color") or WHITE
        self._walk_children(self._root, Look(background=None if _has_a_backdrop(self._root) else page), {})
        for kind, identifier in [key for key in self._asides if key[0] == "comment"]:  # a reply may have no mark
            self._aside(kind, identifier)

    def _aside(self, kind: str, identifier: str | None) -> None:
        """It is taken out once it is read, so that a note which refers to itself ends."""
        with self._flow.aside(_ASIDES[kind]):
            self._walk_children(self._asides.pop((kind, identifier), ()), Look(), {})

    def _walk_children(self, element: Any, look: Look, inherited: Properties) -> None:
        for child in element:
            if (name := local_name(child.tag)) not in _UNSHOWN:
                self._walk(child, name, look, inherited)

    def _walk(self, element: Any, name: str, look: Look, inherited: Properties) -> None:
        flow = self._flow
        match name:
            case "t" | "delText":
                flow.add((element.text or "").replace("\n", " "), look)
            case "r":
                self._run(element, look, inherited)
            case "p":
                self._paragraph(element, look)
            case "ins" | "del":
                with flow.change(attributes(element).get("author", ""), name == "del"):
                    self._walk_children(element, look, inherited)
            case "tbl":
                self._walk_children(element, self._styles.in_table(element, look), {})
            case "tr":
                with flow.row(), self._deleting(element.find("{*}trPr/{*}del")):
                    self._walk_children(element, look, {})
            case "tc":
                with flow.cell():
                    self._walk_children(
                        element, self._styles.filled(look, attributes(element.find("{*}tcPr/{*}shd"))), {}
                    )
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
            case _:
                self._walk_children(element, look, inherited)

    def _paragraph(self, element: Any, around: Look) -> None:
        kind, own, inherited = self._styles.of_paragraph(element)
        self._walk_children(element, self._styles.placed(around, own), inherited)
        is_drop_cap = own.get("framePr", {}).get("dropCap", "none") != "none"
        with self._deleting(element.find("{*}pPr/{*}rPr/{*}del")):
            if not is_drop_cap and not self._flow.is_deleted:
                self._flow.end_paragraph(kind, indent_of(own), right_indent_of(own))

    def _deleting(self, mark: Any) -> AbstractContextManager[None]:
        return nullcontext() if mark is None else self._flow.change(attributes(mark).get("author", ""), True)

    def _run(self, element: Any, around: Look, inherited: Properties) -> None:
        look = self._styles.look(element, inherited, around)
        for child in element:
            name = local_name(child.tag)
            if name in _CHARACTERS:
                self._flow.add(_CHARACTERS[name], look)
            elif (kind := name.removesuffix("Reference")) in _ASIDES:
                self._aside(kind, attributes(child).get("id"))
            elif name in ("drawing", "pict"):
                self._drawing(child, replace(around, is_removed=look.is_removed))
            elif name not in _UNSHOWN:
                self._walk(child, name, look, inherited)

    def _drawing(self, shown: Any, around: Look) -> None:
        has_picture = shown.find(".//{*}blip") is not None
        if has_picture:
            self._flow.add_picture(*_extent(shown))
        offsets = (abs(number(offset.text)) / UNITS_A_POINT for offset in shown.iter("{*}posOffset"))
        if max(offsets, default=0) > 1.5 * OFF_PAGE_POINTS:
            around = replace(around, is_removed=True)
        with self._flow.aside():
            self._theme.add_diagrams(self._flow, self._package, self._main, shown, around)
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
