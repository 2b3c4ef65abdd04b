"""OpenDocument text, without comments, headers or tracked deletions."""

from dataclasses import replace
from typing import Any

from ...errors import InputError
from ...text.blocks import BlockKind
from ..reading import Reading
from .flow import Flow, flowed
from .look import OFF_PAGE_POINTS, WHITE, Look, hex_colour, is_typewriter, length_in_points
from .package import Package, attributes, local_name, number
from .properties import open_document_facts
from .styles import kind_of_style

_CHARACTERS = {"tab": "\t", "line-break": "\n"}
_UNSHOWN = frozenset({"annotation", "title", "desc", "binary-data", "note-citation", "object", "number", "forms"})
_INDEXES = {"bibliography": BlockKind.REFERENCE, "table-of-content": BlockKind.TABLE}
_MOST_SPACES = 40


def read(data: bytes) -> Reading:
    package = Package(data)
    if b"encryption-data" in package.content("META-INF/manifest.xml"):
        raise InputError("The file is locked with a password. Ask for an unlocked copy.")
    content, shared = package.tree("content.xml"), package.tree("styles.xml")
    body = content.find("{*}body/{*}text")
    if body is None:
        raise InputError("This is an OpenDocument spreadsheet or presentation. Save it as xlsx, CSV or pptx.")
    document = _OpenDocument([*shared.iterfind("{*}styles/{*}style"), *content.iterfind("*/{*}style")])
    page = [attributes(each) for each in shared.iter("{*}page-layout-properties", "{*}drawing-page-properties")]
    document.walk(body, _filled(Look(), {name: value for each in page for name, value in each.items()}), None)
    return replace(document.flow.reading(), facts=open_document_facts(package, body))


class _OpenDocument:
    def __init__(self, styles: list[Any]) -> None:
        self._styles = {attributes(style).get("name"): style for style in styles}
        self.flow = Flow()

    def walk(self, element: Any, around: Look, index: BlockKind | None, in_paragraph: bool = False) -> None:
        name, flow = local_name(element.tag), self.flow
        if name in _UNSHOWN or name.endswith("-source") or not name:
            return
        names, style = self._style(attributes(element).get("style-name"))
        look = _look(around, style | attributes(element))
        if name in ("p", "h"):
            self._walk_children(element, look, index, True)
            styled = next(filter(None, map(kind_of_style, names)), None)
            kind = index or (BlockKind.HEADING if name == "h" else styled) or BlockKind.PROSE
            is_item = local_name(element.getparent().tag) == "list-item"
            hangs = (length_in_points(style.get("text-indent")) or 0) < 0
            flow.end_paragraph(kind, None if is_item or hangs else length_in_points(style.get("margin-left")) or 0)
        elif name == "s":
            flow.add(" " * min(_MOST_SPACES, int(number(attributes(element).get("c"))) or 1), look)
        elif name in _CHARACTERS:
            flow.add(_CHARACTERS[name], look)
        elif name == "tracked-changes":
            for paragraph in element.iterfind(".//{*}deletion/{*}p"):
                flow.add_deleted(" " + "".join(paragraph.itertext()))
        elif name in ("table-row", "table-cell"):
            with flow.row() if name == "table-row" else flow.cell():
                self._walk_children(element, look, index)
        elif name in ("note", "frame", "custom-shape"):
            if element.find("{*}image") is not None and element.find("{*}object") is None:
                flow.add_picture(
                    *(length_in_points(attributes(element).get(side)) or 0 for side in ("width", "height"))
                )
            with flow.aside(BlockKind.NOTE if name == "note" else None):
                self._walk_children(element, Look() if name == "note" else _in_frame(look, style), None)
        else:
            self._walk_children(element, look, _INDEXES.get(name, index), in_paragraph)

    def _walk_children(self, element: Any, look: Look, index: BlockKind | None, in_paragraph: bool = False) -> None:
        if in_paragraph:
            self.flow.add(flowed(element.text), look)
        for child in element:
            self.walk(child, look, index, in_paragraph)
            if in_paragraph:
                self.flow.add(flowed(child.tail), look)

    def _style(self, name: str | None) -> tuple[list[str], dict[str, str]]:
        """The names that it inherits from, its own first, and all their properties."""
        names: list[str] = []
        properties: dict[str, str] = {}
        while name and name not in names:
            names.append(name)
            if (style := self._styles.get(name)) is None:
                break
            own: dict[str, str] = {}
            for group in style:  # a paragraph's fill shows through text that has none
                own |= {
                    key: value for key, value in attributes(group).items() if value != "transparent" or key not in own
                }
            if "color" in own:
                own.setdefault("use-window-font-color", "false")
            properties = own | properties
            name = attributes(style).get("parent-style-name")
        return names, properties


def _look(around: Look, style: dict[str, str]) -> Look:
    if style.keys() <= {"style-name"}:
        return around
    font = style.get("font-name") or style.get("font-family")
    offset = max(abs(length_in_points(style.get(name)) or 0) for name in ("margin-left", "x"))
    points = length_in_points(style.get("font-size"), around.points)
    position = style.get("text-position")
    return replace(
        _filled(around, style),
        colour=None
        if style.get("use-window-font-color") == "true"
        else hex_colour(style.get("color")) or around.colour,
        points=around.points if points is None else points,
        is_removed=around.is_removed
        or style.get("display") == "none"
        or style.get("is-hidden") == "true"
        or offset > OFF_PAGE_POINTS,
        is_transparent=style.get("opacity") == "0%" and "color" in style,
        is_typewriter=is_typewriter(font) if font else around.is_typewriter,
        is_raised=position.startswith(("super", *"123456789")) if position else around.is_raised,
    )


def _filled(around: Look, style: dict[str, str]) -> Look:
    if style.get("fill") in ("bitmap", "gradient", "hatch"):
        return replace(around, background=None)
    solid = hex_colour(style.get("fill-color")) if style.get("fill") == "solid" else None
    return replace(around, background=hex_colour(style.get("background-color")) or solid or around.background)


def _in_frame(look: Look, style: dict[str, str]) -> Look:
    """A frame without a fill of its own can lie on a picture."""
    has_fill = _filled(Look(background=None), style).background is not None
    return Look(
        background=look.background if has_fill or look.background != WHITE else None, is_removed=look.is_removed
    )
