"""The Jinja environment. HTML templates escape everything that they are given."""

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from ..locations import ASSETS
from ..text.printable import printable
from ..text.shares import share
from .wording import percent


def _shown(value: object) -> object:
    return type(value)(printable(value)) if isinstance(value, str) else value


_ENVIRONMENT = Environment(
    loader=FileSystemLoader(ASSETS / "templates"),
    autoescape=select_autoescape(["html"]),
    finalize=_shown,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_ENVIRONMENT.filters.update(percent=percent, share=share)


def render(template: str, /, **values: object) -> str:
    return _ENVIRONMENT.get_template(template).render(**values)
