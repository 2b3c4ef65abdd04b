"""Word: tracked insertions and moves are kept; deletions, comments, notes, headers and field codes are not."""

from typing import Any

from .markup import Markup, local_name, package_part, visible_text


def _is_hidden_run(element: Any) -> bool:
    vanish = element.find("{*}rPr/{*}vanish") if local_name(element.tag) == "r" else None
    return vanish is not None and not {"0", "false", "off"} & set(vanish.values())


_WORD = Markup(
    blocks=frozenset({"p"}),
    # A text box is stored twice: Fallback is the copy for old programs.
    left_out=frozenset({"del", "moveFrom", "Fallback", "pPr"}),
    characters={"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"},
    is_hidden=_is_hidden_run,
    text_only_in="t",
)


def parse(data: bytes) -> list[str]:
    return [visible_text(package_part(data, r"word/document\d*\.xml"), _WORD)]
