"""What Word and PowerPoint share: a theme's colours, and the text in shapes and SmartArt."""

from dataclasses import replace
from typing import Any

from ...text.blocks import BlockKind
from .flow import Flow
from .formulas import linear
from .look import LEAST_OPACITY, WHITE, Colour, Look, hex_colour, is_typewriter, named_colour
from .package import UNITS_A_POINT, Package, attributes, local_name, number

_USUAL_NAMES = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"}


class Theme:
    def __init__(self, root: Any, names: dict[str, str] | None = None) -> None:
        scheme = root.iterfind(".//{*}clrScheme/*")
        own = {local_name(each.tag): hex_colour(each[0].get("lastClr") or each[0].get("val")) for each in scheme}
        own = {"lt1": WHITE, "dk1": (0, 0, 0)} | own
        self.colours = own | {name: own.get(target) for name, target in (names or _USUAL_NAMES).items()}

    def fill(self, holder: Any) -> Colour | None:
        """None for a picture, a gradient, or a shade of a colour."""
        fill = holder if holder is None or holder.find("{*}solidFill") is None else holder.find("{*}solidFill")
        if fill is None or not len(fill) or len(fill[0]):
            return None
        value = fill[0].get("lastClr") or fill[0].get("val", "")
        return hex_colour(value) or self.colours.get(value) or named_colour(value)

    def add_text(self, flow: Flow, shape: Any, around: Look, kind: BlockKind = BlockKind.PROSE) -> None:
        for paragraph in shape.iterfind("*/{*}p"):
            for run in paragraph:
                name = local_name(run.tag)
                text = "\n" if name == "br" else linear(run) if name == "m" else run.findtext("{*}t") or ""
                flow.add(text, self._look(run.find("{*}rPr"), around))
            flow.end_paragraph(kind, _indent(paragraph))

    def add_diagrams(self, flow: Flow, package: Package, part: str, frame: Any, around: Look) -> None:
        """SmartArt keeps its text in a part of its own. Its shapes can have any colour."""
        for ids in frame.iter("{*}relIds"):
            for point in package.tree(package.related(part).get(attributes(ids).get("dm", ""), "")).iter("{*}pt"):
                self.add_text(flow, point, replace(around, background=self.fill(point.find("{*}spPr"))))

    def _look(self, properties: Any, around: Look) -> Look:
        if properties is None:
            return around
        highlight, opacity = properties.find("{*}highlight"), properties.find("{*}solidFill/*/{*}alpha")
        is_faint = opacity is not None and number(opacity.get("val")) / 100_000 < LEAST_OPACITY
        has_no_fill = is_faint or properties.find("{*}noFill") is not None
        return replace(
            around,
            colour=self.fill(properties.find("{*}solidFill")),
            background=around.background if highlight is None else self.fill(highlight),
            points=number(properties.get("sz")) / 100 or around.points,
            is_transparent=has_no_fill and properties.find("{*}ln/*") is None,
            is_typewriter=is_typewriter(attributes(properties.find("{*}latin")).get("typeface")),
            is_raised=number(properties.get("baseline")) > 0,
        )


def _indent(paragraph: Any) -> float:
    """Only of a paragraph that says it has no bullet: a sub-point is indented too."""
    properties = attributes(paragraph.find("{*}pPr"))
    is_plain = paragraph.find("{*}pPr/{*}buNone") is not None and not number(properties.get("lvl"))
    return number(properties.get("marL")) / UNITS_A_POINT if is_plain else 0
