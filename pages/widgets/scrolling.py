"""Bring a result that opens off the screen into view."""

from typing import Any

from ..serving.work import INSTANT

# The pause lets the result be drawn first.
_REVEAL = """() => { setTimeout(() => {
    const shown = [...document.querySelectorAll("SELECTOR")].find((each) => each.offsetParent);
    const top = shown?.getBoundingClientRect().top;
    if (top < 0 || top > 0.75 * innerHeight) shown.scrollIntoView({ behavior: "smooth" });
}, 200); }"""


def reveal(event: Any, selector: str) -> Any:
    """Once the `event` has succeeded. Returns the event."""
    event.success(None, js=_REVEAL.replace("SELECTOR", selector), **INSTANT)
    return event
