"""OpenDocument text, zipped or flat, without its headers."""

from dataclasses import replace
from typing import Any

from lxml import etree

from ...errors import InputError
from ...text.blocks import BlockKind
from ..reading import Reading
from .flow import Flow, flowed, reviewed
from .look import OFF_PAGE_POINTS, WHITE, Look, hex_colour, is_typewriter, length_in_points
from .package import Package, attributes, local_name, number, parse_xml
from .properties import open_document_facts
from .styles import kind_of_style

_CHARACTERS = {"tab": "\t", "line-break": "\n"}
_UNSHOWN = frozenset(
    {"title", "desc", "binary-data", "note-citation", "object", "number", "forms", "tracked-changes", "change-info"}
)
_ASIDES = {"note": BlockKind.NOTE, "annotation": BlockKind.COMMENT, "frame": None, "custom-shape": None}
_INDEXES = {"bibliography": BlockKind.REFERENCE, "table-of-content": BlockKind.TABLE}
_MOST_SPACES = 40


def read(data: bytes) -> Reading:
    if data.startswith(b"PK"):
        package = Package(data)
        if b"encryption-data" in package.content("META-INF/manifest.xml"):
            raise InputError("The file is locked with a password. Ask for an unlocked copy.")
        content, shared, meta = package.tree("content.xml"), package.tree("styles.xml"), package.content("meta.xml")
    else:
        content = shared = parse_xml(data)
        meta = b"".join(map(etree.tostring, content.iterfind("{*}meta")))
    body = content.find("{*}body/{*}text")
    if body is None:
        raise InputError("This is an OpenDocument spreadsheet or presentation. Save it as xlsx, CSV or pptx.")
    styles = [*shared.iterfind("{*}styles/{*}style"), *content.iterfind("*/{*}style")]
    page = [attributes(each) for each in shared.iter("{*}page-layout-properties", "{*}drawing-page-properties")]
    look = _filled(Look(), {name: value for each in page for name, value in each.items()})
    facts = open_document_facts(meta, body)
    reading = reviewed(lambda flow: _OpenDocument(styles, body, flow).walk(body, look, None), facts.author)
    return replace(reading, facts=facts)


class _OpenDocument:
    def __init__(self, styles: list[Any], body: Any, flow: Flow) -> None:
        self._styles = {attributes(style).get("name"): style for style in styles}
        self._changes = {attributes(each).get("id"): each for each in body.iterfind("{*}tracked-changes/*")}
        self.flow = flow
        flow.commenters.update(each.text for each in body.iterfind(".//{*}annotation/{*}creator"))

    def walk(self, element: Any, around: Look, index: BlockKind | None, in_paragraph: bool = False) -> None:
        name, flow = local_name(element.tag), self.flow
        if name in _UNSHOWN or name.endswith("-source") or not name:
            return
        names, style = self._style(attributes(element).get("style-name"))
        look = _look(around, style | attributes(element))
        if name in ("p", "h"):
            if any(_hides(attributes(field)) for field in element.iter("{*}hidden-paragraph")):
                look = replace(look, is_removed=True)
            self._walk_children(element, look, index, True)
            styled = next(filter(None, map(kind_of_style, names)), None)
            kind = index or (BlockKind.HEADING if name == "h" else styled) or BlockKind.PROSE
            is_item = local_name(element.getparent().tag) == "list-item"
            hangs = (length_in_points(style.get("text-indent")) or 0) < 0
            left, right = (length_in_points(style.get(f"margin-{side}")) or 0 for side in ("left", "right"))
            flow.end_paragraph(kind, None if is_item or hangs else left, right)
        elif name == "s":
            flow.add(" " * min(_MOST_SPACES, int(number(attributes(element).get("c"))) or 1), look)
        elif name in _CHARACTERS:
            flow.add(_CHARACTERS[name], look)
        elif name in ("change", "change-start", "change-end"):
            self._change(name, self._changes.get(attributes(element).get("change-id")), look)
        elif name in ("table-row", "table-cell"):
            with flow.row() if name == "table-row" else flow.cell():
                self._walk_children(element, look, index)
        elif name in _ASIDES:
            if element.find("{*}image") is not None and element.find("{*}object") is None:
                flow.add_picture(
                    *(length_in_points(attributes(element).get(side)) or 0 for side in ("width", "height"))
                )
            with flow.aside(_ASIDES[name]):
                self._walk_children(element, Look() if _ASIDES[name] else _in_frame(look, style), None)
        else:
            self._walk_children(element, look, _INDEXES.get(name, index), in_paragraph)

    def _change(self, mark: str, change: Any, look: Look) -> None:
        """Inserted words stand between two marks. Deleted ones are kept in the list of changes."""
        if change is None:
            return
        author = change.findtext(".//{*}creator", "")
        if change.find("{*}insertion") is not None:
            self.flow.inserted_by = author if mark == "change-start" else None
        elif mark == "change":
            with self.flow.change(author, True):
                self.flow.add(" ".join("".join(each.itertext()) for each in change.iterfind("{*}deletion/{*}p")), look)
        elif change.find("{*}deletion") is not None:
            self.flow.deleted_by = author if mark == "change-start" else None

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


def _hides(field: dict[str, str]) -> bool:
    """Without its stored outcome, only a condition that is always true is known to hide it."""
    return field.get("is-hidden", field.get("condition", "").rpartition(":")[2].lower()) in ("true", "1", "1==1")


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
        width=length_in_points(style.get("text-scale"), 1) or around.width,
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
