"""Word's formatting, through the styles that a run or a paragraph inherits it from."""

import colorsys
import re
from dataclasses import replace
from typing import Any

from ...text.blocks import BlockKind
from .drawings import Theme
from .look import (
    LEAST_OPACITY,
    OFF_PAGE_POINTS,
    WHITE,
    Colour,
    Look,
    are_alike,
    hex_colour,
    is_typewriter,
    length_in_points,
    named_colour,
)
from .package import attributes, local_name, number
from .styles import kind_of_style

Properties = dict[str, dict[str, str]]

_IN_THE_THEME = {"background": "lt", "light": "lt", "text": "dk", "dark": "dk", "hyperlink": "hlink"}
# The other highlights have the colours of their names in CSS.
_HIGHLIGHTS = {
    "green": "lime",
    "darkBlue": "navy",
    "darkCyan": "teal",
    "darkGreen": "green",
    "darkMagenta": "purple",
    "darkRed": "maroon",
    "darkYellow": "olive",
    "darkGray": "gray",
    "lightGray": "silver",
}


class WordStyles:
    def __init__(self, root: Any, theme: Theme) -> None:
        self._theme = theme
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
        styled = self._inherited(direct.get("rStyle", {}).get("val"), "rPr")
        own = of_paragraph | styled | direct
        colour, background = (
            self.colour(own.get("color", {}), "val"),
            self.filled(around, own.get("shd", {})).background,
        )
        if highlight := named_colour(_HIGHLIGHTS.get(name := own.get("highlight", {}).get("val", ""), name)):
            colour, background = colour or (0, 0, 0), highlight  # automatic text turns white on shading only
        # In styles it is a toggle, so two of them cancel out.
        vanishes = _is_on(of_paragraph.get("vanish")) != _is_on(styled.get("vanish"))
        size = own.get("sz", {}).get("val")
        return Look(
            colour=colour,
            background=background,
            points=number(size) / 2 or length_in_points(size) or 12,
            width=number(own.get("w", {}).get("val", "").rstrip("%")) / 100 or 1,
            is_removed=around.is_removed or (_is_on(direct["vanish"]) if "vanish" in direct else vanishes),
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
        if any(not are_alike(self._fill(attributes(shading)) or WHITE, WHITE) for shading in shadings):
            around = replace(around, background=None)
        return self.filled(around, direct.get("shd", {}))

    def placed(self, around: Look, paragraph: Properties) -> Look:
        offsets = [indent_of(paragraph) or 0, *(_points(paragraph.get("framePr", {}).get(axis)) / 2 for axis in "xy")]
        around = self.filled(around, paragraph.get("shd", {}))
        return replace(around, is_removed=True) if max(map(abs, offsets)) > OFF_PAGE_POINTS else around

    def filled(self, around: Look, shading: dict[str, str]) -> Look:
        if shading.get("val", "clear") not in ("clear", "nil", "solid"):  # a pattern of two colours
            return replace(around, background=None)
        return replace(around, background=fill) if (fill := self._fill(shading)) else around

    def colour(self, given: dict[str, str], key: str) -> Colour | None:
        """A colour of the theme overrides the value under `key`, and may be made lighter or darker."""
        prefix = "themeFill" if key == "fill" else "theme"
        if not (name := given.get("themeFill" if key == "fill" else "themeColor")):
            return hex_colour(given.get(key))
        if not (
            base := self._theme.colours.get(re.sub("[a-z]+", lambda word: _IN_THE_THEME.get(word[0], word[0]), name))
        ):
            return hex_colour(given.get(key))
        tint, shade = ((hex_colour(3 * given.get(prefix + each, "")) or WHITE)[0] / 255 for each in ("Tint", "Shade"))
        hue, light, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in base))
        red, green, blue = colorsys.hls_to_rgb(hue, light * shade * tint + 1 - tint, saturation)
        return round(255 * red), round(255 * green), round(255 * blue)

    def _fill(self, shading: dict[str, str]) -> Colour | None:
        if shading.get("val") == "solid":
            return self.colour(shading, "color") or (0, 0, 0)
        return None if shading.get("val") == "nil" else self.colour(shading, "fill")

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


def indent_of(paragraph: Properties) -> float | None:
    indents = paragraph["ind"]
    if number(indents.get("hanging")) > 0 or ("numPr" in paragraph):
        return None
    return _points(indents.get("left", indents.get("start")))


def right_indent_of(paragraph: Properties) -> float:
    return _points(paragraph["ind"].get("right", paragraph["ind"].get("end")))


def _points(twentieths: str | None) -> float:
    return number(twentieths) / 20 or length_in_points(twentieths) or 0


def _has_no_ink(properties: Any) -> bool:
    if properties.find("{*}textOutline/{*}solidFill") is not None:
        return False
    clearness = number(attributes(properties.find("{*}textFill//{*}alpha")).get("val"))
    return properties.find("{*}textFill/{*}noFill") is not None or clearness / 100_000 > 1 - LEAST_OPACITY


def _properties(element: Any) -> Properties:
    return {} if element is None else {local_name(child.tag): attributes(child) for child in element}


def _is_on(setting: dict[str, str] | None) -> bool:
    return setting is not None and setting.get("val") not in ("0", "false", "off")


def _is_default_for_paragraphs(style: dict[str, str]) -> bool:
    return style.get("type") == "paragraph" and style.get("default") in ("1", "true", "on")
