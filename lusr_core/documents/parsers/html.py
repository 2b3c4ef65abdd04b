"""Web pages and fragments, given as UTF-8."""

import re
from typing import Any

from lxml import html

from .markup import Markup, visible_text


def _is_hidden(element: Any) -> bool:
    return element.get("hidden") is not None or bool(re.search(r"display\s*:\s*none", element.get("style", "")))


_HTML = Markup(
    blocks=frozenset(
        {"p", "div", "li", "dt", "dd", "td", "th", "caption", "blockquote", "pre", "hr", "section", "article"}
        | {"header", "footer", "figcaption", "h1", "h2", "h3", "h4", "h5", "h6"}
    ),
    left_out=frozenset({"head", "script", "style", "template", "noscript", "nav", "del"}),
    characters={"br": "\n"},
    is_hidden=_is_hidden,
)


def parse(data: bytes) -> list[str]:
    return [visible_text(html.document_fromstring(data, html.HTMLParser(encoding="utf-8")), _HTML)]
