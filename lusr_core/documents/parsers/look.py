"""How a run of text looks, and whether a reader can see it."""

import re
from dataclasses import dataclass

from tinycss2.color3 import RGBA, parse_color

Colour = tuple[int, int, int]

WHITE: Colour = (255, 255, 255)
SMALLEST_POINTS = 4
# Further than this from its place, text is off any page.
OFF_PAGE_POINTS = 700

LEAST_OPACITY = 0.1

_NARROWEST = 0.15
_LEAST_CONTRAST = 32
_TYPEWRITER = re.compile(
    r"courier|consol|menlo|monaco|mono(?!type)|typewriter|code\b|cmtt|sftt|cascadia", re.IGNORECASE
)


@dataclass(frozen=True)
class Look:
    colour: Colour | None = None
    """None where the program picks one that shows."""
    background: Colour | None = WHITE
    """None for a picture or a gradient, on which any colour may show."""
    points: float = 12
    is_removed: bool = False
    """It takes no room on the page."""
    is_transparent: bool = False
    width: float = 1
    """Of its letters, as a share of their usual width."""
    is_typewriter: bool = False
    is_raised: bool = False

    @property
    def is_hidden(self) -> bool:
        if self.is_removed or self.is_transparent or self.points < SMALLEST_POINTS or self.width < _NARROWEST:
            return True
        return self.colour is not None and self.background is not None and are_alike(self.colour, self.background)


def are_alike(one: Colour, other: Colour) -> bool:
    return all(abs(first - second) <= _LEAST_CONTRAST for first, second in zip(one, other, strict=True))


def hex_colour(value: str | None) -> Colour | None:
    if not value or not re.fullmatch(r"#?[0-9a-fA-F]{6}", value):
        return None
    red, green, blue = bytes.fromhex(value[-6:])
    return red, green, blue


def named_colour(name: str) -> Colour | None:
    """As CSS writes it. Office and LaTeX share most of its names."""
    found = parse_color(name)
    return (
        (round(255 * found.red), round(255 * found.green), round(255 * found.blue)) if isinstance(found, RGBA) else None
    )


def is_typewriter(font: str | None) -> bool:
    return bool(font and _TYPEWRITER.search(font))


def length_in_points(value: str | None, whole: float = 12) -> float | None:
    """A length as CSS and OpenDocument write it. `whole` is what an em or 100% stands for."""
    if not (found := re.fullmatch(r"\s*([-+]?(?:\d+\.?\d*|\.\d+))([a-z%]*)\s*", value or "")):
        return None
    units = {"pt": 1, "px": 0.75, "": 0.75, "in": 72, "cm": 28.35, "mm": 2.835, "pc": 12, "rem": 12}
    unit = (units | {"em": whole, "%": whole / 100}).get(found[2])
    return None if unit is None else float(found[1]) * unit
