"""PowerPoint: each slide's text in order. Speaker's notes are notes, and a hidden slide is hidden."""

from dataclasses import replace
from typing import Any

from ...text.blocks import BlockKind
from ..reading import Reading
from .flow import Flow
from .formulas import linear
from .look import WHITE, Colour, Look, hex_colour, is_typewriter
from .package import UNITS_A_POINT, Package, attributes, local_name, number

_FURNITURE = ("sldNum", "ftr", "hdr", "dt", "sldImg")
_USUAL_COLOUR_MAP = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"}
_FILLS = ("solidFill", "gradFill", "blipFill", "pattFill")
_LEAST_OPACITY = 10_000

Box = tuple[float, float, float, float]


def read(data: bytes) -> Reading:
    package, flow = Package(data), Flow()
    presentation, parts = package.tree("ppt/presentation.xml"), package.related("ppt/presentation.xml")
    size = attributes(presentation.find("{*}sldSz"))
    screen = (0, 0, number(size.get("cx")) or float("inf"), number(size.get("cy")) or float("inf"))
    for page, entry in enumerate(presentation.iterfind("{*}sldIdLst/{*}sldId"), start=1):
        flow.page = page
        relation = next(value for name, value in entry.items() if name.endswith("}id"))
        _Slide(package, parts[relation], screen, flow).read()
    return flow.reading()


class _Slide:
    def __init__(self, package: Package, part: str, screen: Box, flow: Flow) -> None:
        def related(source: str, folder: str) -> str:
            return next((name for name in package.related(source).values() if f"/{folder}/" in name), "")

        layout = related(part, "slideLayouts")
        master = related(layout, "slideMasters")
        self._layers = [package.tree(name) for name in (part, layout, master)]
        self._notes = package.tree(related(part, "notesSlides"))
        self._screen, self._flow = screen, flow
        scheme = package.tree(related(master, "theme")).iterfind(".//{*}clrScheme/*")
        theme = {local_name(each.tag): hex_colour(each[0].get("lastClr") or each[0].get("val")) for each in scheme}
        names = attributes(self._layers[2].find("{*}clrMap")) or _USUAL_COLOUR_MAP
        self._theme = theme | {name: theme.get(target) for name, target in names.items()}

    def read(self) -> None:
        slide = self._layers[0]
        backdrop = next((found for layer in self._layers if (found := layer.find("*/{*}bg/*")) is not None), None)
        look = Look(background=WHITE if backdrop is None else self._colour(backdrop))
        if slide.get("show") in ("0", "false"):
            look = replace(look, is_removed=True)
        self._read_shapes(slide.iterfind("*/{*}spTree/*"), look)
        with self._flow.aside(BlockKind.NOTE):
            for shape in self._notes.iter("{*}sp"):
                if _role(shape) not in _FURNITURE:
                    self._read_text(shape, Look(), BlockKind.PROSE)
        self._flow.end_paragraph()

    def _read_shapes(self, shapes: Any, around: Look) -> None:
        for shape in shapes:
            name, look = local_name(shape.tag), self._placed(shape, around)
            if name in ("grpSp", "AlternateContent", "Choice"):
                self._read_shapes(shape, look)
            elif name == "sp" and _role(shape) not in _FURNITURE:
                self._read_text(shape, look, BlockKind.HEADING if "title" in _role(shape).lower() else BlockKind.PROSE)
            elif name == "pic" and (box := _box(shape)) and _area(box) > _area(self._screen) / 2:
                self._flow.add_picture(612, 792)
            elif name == "graphicFrame":
                for row in shape.iter("{*}tr"):
                    with self._flow.row():
                        for cell in row.iterfind("{*}tc"):
                            with self._flow.cell():
                                self._read_text(cell, replace(look, background=None), BlockKind.PROSE)

    def _read_text(self, shape: Any, around: Look, kind: BlockKind) -> None:
        for paragraph in shape.iterfind("{*}txBody/{*}p"):
            for run in paragraph:
                name = local_name(run.tag)
                text = "\n" if name == "br" else linear(run) if name == "m" else run.findtext("{*}t") or ""
                self._flow.add(text, self._look(run.find("{*}rPr"), around))
            self._flow.end_paragraph(kind, _indent(paragraph))

    def _look(self, properties: Any, around: Look) -> Look:
        if properties is None:
            return around
        fill, opacity = properties.find("{*}solidFill"), properties.find("{*}solidFill/*/{*}alpha")
        is_faint = opacity is not None and number(opacity.get("val")) < _LEAST_OPACITY
        return replace(
            around,
            colour=None if fill is None else self._colour(fill),
            background=around.background if properties.find("{*}highlight") is None else None,
            points=number(properties.get("sz")) / 100 or around.points,
            is_transparent=(is_faint or properties.find("{*}noFill") is not None)
            and properties.find("{*}ln/*") is None,
            is_typewriter=is_typewriter(attributes(properties.find("{*}latin")).get("typeface")),
            is_raised=number(properties.get("baseline")) > 0,
        )

    def _placed(self, shape: Any, around: Look) -> Look:
        box, is_in_group = _box(shape), local_name(shape.getparent().tag) == "grpSp"
        is_off_screen = box is not None and not is_in_group and not _overlap(box, self._screen)
        if is_off_screen or attributes(shape.find("*/{*}cNvPr")).get("hidden") in ("1", "true"):
            return replace(around, is_removed=True)
        if local_name(shape.tag) != "sp":
            return around
        if _is_filled(shape):
            return replace(around, background=self._colour(shape.find("{*}spPr")))
        others = (other for layer in self._layers for other in layer.iter("{*}sp", "{*}pic") if _is_filled(other))
        may_lie_on_one = any(is_in_group or not box or _overlap(box, _box(other) or box) for other in others)
        return replace(around, background=None) if may_lie_on_one else around

    def _colour(self, holder: Any) -> Colour | None:
        """None for a picture, a gradient, or a shade of a colour."""
        fill = holder if holder is None or holder.find("{*}solidFill") is None else holder.find("{*}solidFill")
        if fill is None or not len(fill) or len(fill[0]):
            return None
        value = fill[0].get("lastClr") or fill[0].get("val")
        return hex_colour(value) or self._theme.get(value) or (WHITE if value == "white" else None)


def _role(shape: Any) -> str:
    return attributes(shape.find("{*}nvSpPr/{*}nvPr/{*}ph")).get("type", "")


def _indent(paragraph: Any) -> float:
    """Only of a paragraph that says it has no bullet: a sub-point is indented too."""
    properties = attributes(paragraph.find("{*}pPr"))
    is_plain = paragraph.find("{*}pPr/{*}buNone") is not None and not number(properties.get("lvl"))
    return number(properties.get("marL")) / UNITS_A_POINT if is_plain else 0


def _is_filled(shape: Any) -> bool:
    fills = {local_name(child.tag) for child in shape.iterfind("{*}spPr/*")}
    has_style = shape.find("{*}style") is not None and "noFill" not in fills
    return local_name(shape.tag) == "pic" or has_style or not fills.isdisjoint(_FILLS)


def _box(shape: Any) -> Box | None:
    corner, size = (attributes(shape.find(f"*/{{*}}xfrm/{{*}}{name}")) for name in ("off", "ext"))
    left, top = number(corner.get("x")), number(corner.get("y"))
    return (left, top, left + number(size.get("cx")), top + number(size.get("cy"))) if size else None


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def _overlap(one: Box, other: Box) -> bool:
    return one[0] <= other[2] and other[0] <= one[2] and one[1] <= other[3] and other[1] <= one[3]
