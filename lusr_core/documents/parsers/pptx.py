"""PowerPoint: each slide's text in order. Speaker's notes are notes, and a hidden slide is hidden."""

from dataclasses import replace
from typing import Any

from ...text.blocks import BlockKind
from ..reading import Reading
from .drawings import Theme
from .flow import Flow
from .look import WHITE, Look
from .package import Package, attributes, local_name, number

_FURNITURE = ("sldNum", "ftr", "hdr", "dt", "sldImg")
_FILLS = ("solidFill", "gradFill", "blipFill", "pattFill")

Box = tuple[float, float, float, float]


def read(data: bytes) -> Reading:
    package, flow = Package(data), Flow()
    main = package.related("").get("officeDocument", "ppt/presentation.xml")
    presentation, parts = package.tree(main), package.related(main)
    size = attributes(presentation.find("{*}sldSz"))
    screen = (0, 0, number(size.get("cx")) or float("inf"), number(size.get("cy")) or float("inf"))
    for page, entry in enumerate(presentation.iterfind("{*}sldIdLst/{*}sldId"), start=1):
        flow.page = page
        relation = next(value for name, value in entry.items() if name.endswith("}id"))
        _Slide(package, parts[relation], screen, flow).read()
    return flow.reading()


class _Slide:
    def __init__(self, package: Package, part: str, screen: Box, flow: Flow) -> None:
        layout = package.related(part).get("slideLayout", "")
        master = package.related(layout).get("slideMaster", "")
        self._layers = [package.tree(name) for name in (part, layout, master)]
        self._notes = package.tree(package.related(part).get("notesSlide", ""))
        self._package, self._part, self._screen, self._flow = package, part, screen, flow
        colour_names = attributes(self._layers[2].find("{*}clrMap"))
        self._theme = Theme(package.tree(package.related(master).get("theme", "")), colour_names)

    def read(self) -> None:
        slide = self._layers[0]
        backdrop = next((found for layer in self._layers if (found := layer.find("*/{*}bg/*")) is not None), None)
        look = Look(background=WHITE if backdrop is None else self._theme.fill(backdrop))
        if slide.get("show") in ("0", "false"):
            look = replace(look, is_removed=True)
        self._read_shapes(slide.iterfind("*/{*}spTree/*"), look)
        with self._flow.aside(BlockKind.NOTE):
            for shape in self._notes.iter("{*}sp"):
                if _role(shape) not in _FURNITURE:
                    self._theme.add_text(self._flow, shape, Look())
        self._flow.end_paragraph()

    def _read_shapes(self, shapes: Any, around: Look) -> None:
        for shape in shapes:
            name, look = local_name(shape.tag), self._placed(shape, around)
            if name == "grpSp":
                self._read_shapes(shape, look)
            elif name == "sp" and _role(shape) not in _FURNITURE:
                kind = BlockKind.HEADING if "title" in _role(shape).lower() else BlockKind.PROSE
                self._theme.add_text(self._flow, shape, look, kind)
            elif name == "pic" and (box := _box(shape)) and _area(box) > _area(self._screen) / 2:
                self._flow.add_picture(612, 792)
            elif name == "graphicFrame":
                self._theme.add_diagrams(self._flow, self._package, self._part, shape, look)
                for row in shape.iter("{*}tr"):
                    with self._flow.row():
                        for cell in row.iterfind("{*}tc"):
                            with self._flow.cell():
                                fill = self._theme.fill(cell.find("{*}tcPr/{*}solidFill"))
                                self._theme.add_text(self._flow, cell, replace(look, background=fill))

    def _placed(self, shape: Any, around: Look) -> Look:
        box, is_in_group = _box(shape), local_name(shape.getparent().tag) == "grpSp"
        is_off_screen = box is not None and not is_in_group and not _overlap(box, self._screen)
        if is_off_screen or attributes(shape.find("*/{*}cNvPr")).get("hidden") in ("1", "true"):
            return replace(around, is_removed=True)
        if local_name(shape.tag) != "sp":
            return around
        if _is_filled(shape):
            return replace(around, background=self._theme.fill(shape.find("{*}spPr")))
        others = (other for layer in self._layers for other in layer.iter("{*}sp", "{*}pic") if _is_filled(other))
        may_lie_on_one = any(is_in_group or not box or _overlap(box, _box(other) or box) for other in others)
        return replace(around, background=None) if may_lie_on_one else around


def _role(shape: Any) -> str:
    return attributes(shape.find("{*}nvSpPr/{*}nvPr/{*}ph")).get("type", "")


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
