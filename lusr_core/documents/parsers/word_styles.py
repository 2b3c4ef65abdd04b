"""Word's formatting, through the styles that a run or a paragraph inherits it from."""

from dataclasses import replace
from typing import Any

from ...text.blocks import BlockKind
from .look import OFF_PAGE_POINTS, WHITE, Colour, Look, are_alike, hex_colour, is_typewriter, length_in_points
from .package import attributes, local_name, number
from .styles import kind_of_style

Properties = dict[str, dict[str, str]]

_WHITE_IN_THEMES = ("background1", "light1", "bg1", "lt1")
_NARROWEST_PERCENT = 15
_CLEAREST = 90_000


class WordStyles:
    def __init__(self, root: Any) -> None:
        self._styles = {attributes(style).get("styleId"): style for style in root.iterfind("{*}style")}
        self._defaults = _properties(root.find("{*}docDefaults/{*}rPrDefault/{*}rPr"))
        usual = (name for name, style in self._styles.items() if _is_default_for_paragraphs(attributes(style)))
        self._usual = next(usual, None)

    def of_paragraph(self, paragraph: Any) -> tuple[BlockKind, Properties, Properties]:
        """Its kind, its own properties, and those that its runs start from."""
        direct = _properties(paragraph.find("{*}pPr"))
        style = direct.get("pStyle", {}).get("val", self._usual)
        names = [attributes(each.find("{*}name")).get("val", "") for each in self._chain(style)] or [style or ""]
        kind = next(filter(None, map(kind_of_style, names)), BlockKind.PROSE)
        inherited = self._inherited(style, "pPr")
        own = inherited | direct | {"ind": inherited.get("ind", {}) | direct.get("ind", {})}
        return kind, own, self._defaults | self._inherited(style, "rPr")

    def look(self, run: Any, of_paragraph: Properties, around: Look) -> Look:
        direct = _properties(run.find("{*}rPr"))
        own = of_paragraph | self._inherited(direct.get("rStyle", {}).get("val"), "rPr") | direct
        colour, background = own.get("color", {}), filled(around, own.get("shd", {})).background
        if (highlight := own.get("highlight", {}).get("val", "none")) != "none":
            background = {"white": WHITE, "black": (0, 0, 0)}.get(highlight)
        size = own.get("sz", {}).get("val")
        width = number(own.get("w", {}).get("val", "100").rstrip("%"))
        return Look(
            colour=hex_colour(colour.get("val")) or (WHITE if colour.get("themeColor") in _WHITE_IN_THEMES else None),
            background=background,
            points=1 if 0 < width < _NARROWEST_PERCENT else number(size) / 2 or length_in_points(size) or 12,
            is_removed=around.is_removed or _is_on(own.get("vanish")),
            is_transparent=around.is_transparent or ("textFill" in direct and _has_no_ink(run.find("{*}rPr"))),
            is_typewriter=is_typewriter(own.get("rFonts", {}).get("ascii")),
            is_raised=own.get("vertAlign", {}).get("val") == "superscript",
        )

    def in_table(self, table: Any, around: Look) -> Look:
        """Which cells a table's style fills depends on many flags, so under a style with fills any colour may show."""
        direct = _properties(table.find("{*}tblPr"))
        shadings = (
            each for style in self._chain(direct.get("tblStyle", {}).get("val")) for each in style.iter("{*}shd")
        )
        if any(not are_alike(_fill(attributes(shading)) or WHITE, WHITE) for shading in shadings):
            around = replace(around, background=None)
        return filled(around, direct.get("shd", {}))

    def _chain(self, name: str | None) -> list[Any]:
        chain: list[Any] = []
        while (style := self._styles.get(name)) is not None and style not in chain:
            chain.append(style)
            name = attributes(style.find("{*}basedOn")).get("val", "")
        return chain

    def _inherited(self, name: str | None, part: str) -> Properties:
        found: Properties = {}
        for style in self._chain(name):
            found = _properties(style.find(f"{{*}}{part}")) | found
        return found


def filled(around: Look, shading: dict[str, str]) -> Look:
    if shading.get("val", "clear") not in ("clear", "nil", "solid"):  # a pattern of two colours
        return replace(around, background=None)
    return replace(around, background=fill) if (fill := _fill(shading)) else around


def indent_of(paragraph: Properties) -> float | None:
    indents = paragraph["ind"]
    if number(indents.get("hanging")) > 0 or ("numPr" in paragraph):
        return None
    return _points(indents.get("left", indents.get("start")))


def placed(around: Look, paragraph: Properties) -> Look:
    offsets = [indent_of(paragraph) or 0, *(_points(paragraph.get("framePr", {}).get(axis)) / 2 for axis in "xy")]
    around = filled(around, paragraph.get("shd", {}))
    return replace(around, is_removed=True) if max(map(abs, offsets)) > OFF_PAGE_POINTS else around


def _points(twentieths: str | None) -> float:
    return number(twentieths) / 20 or length_in_points(twentieths) or 0


def _fill(shading: dict[str, str]) -> Colour | None:
    if shading.get("val") == "solid":
        return hex_colour(shading.get("color")) or (0, 0, 0)
    return None if shading.get("val") == "nil" else hex_colour(shading.get("fill"))


def _has_no_ink(properties: Any) -> bool:
    if properties.find("{*}textOutline/{*}solidFill") is not None:
        return False
    clearness = number(attributes(properties.find("{*}textFill//{*}alpha")).get("val"))
    return properties.find("{*}textFill/{*}noFill") is not None or clearness > _CLEAREST


def _properties(element: Any) -> Properties:
    return {} if element is None else {local_name(child.tag): attributes(child) for child in element}


def _is_on(setting: dict[str, str] | None) -> bool:
    return setting is not None and setting.get("val") not in ("0", "false", "off")


def _is_default_for_paragraphs(style: dict[str, str]) -> bool:
    return style.get("type") == "paragraph" and style.get("default") in ("1", "true", "on")
