"""A web page's style sheets, as far as they decide what a reader sees."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import cssselect2
import tinycss2
from tinycss2.color3 import RGBA, parse_color

from .look import LEAST_OPACITY, OFF_PAGE_POINTS, Colour, Look, is_typewriter, length_in_points

Style = dict[str, str]

_OFFSETS = ("left", "top", "margin-left", "margin-top", "text-indent")
_NAMED_SIZES = ("xx-small", "x-small", "small", "medium", "large", "x-large", "xx-large", "initial")
_OLD_ATTRIBUTES = {"bgcolor": "background-color", "color": "color", "text": "color", "face": "font-family"}


class StyleSheets:
    def __init__(self, sources: Iterable[str]) -> None:
        self._matcher = cssselect2.Matcher()
        for source in sources:
            for rule in _screen_rules(tinycss2.parse_stylesheet(source, skip_comments=True, skip_whitespace=True)):
                declarations = _declarations(rule.content)
                with suppress(cssselect2.SelectorError):  # a browser skips such a rule too
                    for selector in cssselect2.compile_selector_list(rule.prelude):
                        self._matcher.add_selector(selector, declarations)

    def style(self, wrapper: Any) -> Style:
        element = wrapper.etree_element
        style = {name: value.lower() for old, name in _OLD_ATTRIBUTES.items() if (value := element.get(old))}
        if element.tag == "mark":
            style["background-color"] = "yellow"
        matched = [found for *_, pseudo, rule in self._matcher.match(wrapper) if pseudo is None for found in rule]
        for _, name, value in sorted([*matched, *_declarations(element.get("style", ""))], key=lambda found: found[0]):
            style["background-color" if name == "background" else name] = value
        return style


def styled(around: Look, style: Style) -> Look:
    if not style:
        return around
    size = style.get("font-size") or next(
        iter(re.findall(r"(?<!\S)(?:0|[\d.]+[a-z%]+)(?=[\s/])", style.get("font", ""))), ""
    )
    points = 12 if size in _NAMED_SIZES else length_in_points(size, around.points)
    font = style.get("font-family") or style.get("font")
    ink = _colour(style.get("-webkit-text-fill-color") or style.get("color", ""))
    is_cut_out = "text" in (style.get("background-clip"), style.get("-webkit-background-clip"))
    is_transparent = ink.alpha < LEAST_OPACITY and not is_cut_out if ink else around.is_transparent
    scale = re.search(r"scale[xy]?\((\d*\.?\d+)[,)]", style.get("transform", ""))
    return replace(
        around,
        colour=_channels(ink) if ink else None if "color" in style and style["color"] != "inherit" else around.colour,
        background=_background(style, around.background),
        points=around.points if points is None else points,
        width=around.width * (float(scale[1]) if scale else 1),
        is_removed=around.is_removed or _is_removed(style),
        is_transparent=is_transparent or style.get("visibility") in ("hidden", "collapse"),
        is_typewriter=is_typewriter(font.partition(",")[0]) if font else around.is_typewriter,
        is_raised=around.is_raised or style.get("vertical-align") == "super",
    )


def indents_of(style: Style) -> tuple[float | None, float]:
    """On the left, None for a hanging paragraph, and on the right."""
    sides = style.get("margin", "0").split() or ["0"]
    across = sides[min(1, len(sides) - 1)]
    left, right = (
        sum(length_in_points(each) or 0 for each in (style.get(f"margin-{side}", margin), style.get(f"padding-{side}")))
        for side, margin in (("left", sides[3] if len(sides) > 3 else across), ("right", across))
    )
    return None if (length_in_points(style.get("text-indent")) or 0) < 0 else left, right


def _is_removed(style: Style) -> bool:
    def length(name: str) -> float | None:
        return length_in_points(style.get(name), 100)

    is_clipped = style.get("overflow") == "hidden" and any(
        (size := length(side)) is not None and size <= 1 for side in ("height", "max-height", "width", "max-width")
    )
    opacity = re.fullmatch(r"(\d*\.?\d+)(%?)", style.get("opacity", ""))
    return (
        style.get("display") == "none"
        or style.get("mso-hide") == "all"
        or is_clipped
        or bool(opacity and float(opacity[1]) < LEAST_OPACITY * (100 if opacity[2] else 1))
        or bool(re.fullmatch(r"rect\((?:[01](?:px)?[, ]*){4}\)", style.get("clip", "")))
        or any((length(name) or 0) < -OFF_PAGE_POINTS for name in _OFFSETS)
    )


def _background(style: Style, behind: Colour | None) -> Colour | None:
    value = style.get("background-color", "")
    if re.search(r"url\(|gradient\(|var\(|okl|color\(", value + style.get("background-image", "")):
        return None
    fill = next(filter(None, map(parse_color, tinycss2.parse_component_value_list(value))), None) or _colour(value)
    if not isinstance(fill, RGBA) or fill.alpha == 0:
        return behind
    return _channels(fill) if fill.alpha == 1 else None


def _colour(value: str) -> RGBA | None:
    found = parse_color(f"#{value}" if re.fullmatch("[0-9a-f]{6}", value) else value) if value else None
    return found if isinstance(found, RGBA) else None


def _channels(colour: RGBA) -> Colour:
    return round(255 * colour.red), round(255 * colour.green), round(255 * colour.blue)


def _screen_rules(rules: Iterable[Any]) -> Iterator[Any]:
    for rule in rules:
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type == "at-rule" and rule.content and tinycss2.serialize(rule.prelude).strip() in ("screen", "all"):
            yield from _screen_rules(tinycss2.parse_rule_list(rule.content, skip_comments=True, skip_whitespace=True))


def _declarations(source: Any) -> list[tuple[bool, str, str]]:
    """Whether each is important, its name and its value."""
    return [
        (found.important, found.lower_name, tinycss2.serialize(found.value).strip().lower())
        for found in tinycss2.parse_blocks_contents(source, skip_comments=True, skip_whitespace=True)
        if found.type == "declaration"
    ]
