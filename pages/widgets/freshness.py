"""Mark a result as out of date once what it was made from has changed, and refuse to hand it out."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import gradio as gr

from lusr_core.errors import InputError
from lusr_core.report.templates import render

from ..serving.work import INSTANT, Values


@dataclass
class _Stamp:
    made_from: object = None


class Freshness:
    """A banner, at the top of a column of results. It guards every `download_button` in that column.

    Args:
        button: The name of the button that makes the result again.
        signature: Sums up, by content, the values that a result depends on. It must be comparable.
    """

    def __init__(self, button: str, signature: Callable[[Values], object]) -> None:
        self._button, self._signature = button, signature
        self.banner = gr.HTML(elem_classes="banner")
        self.stamp = gr.State(_Stamp())
        self._guarded: list[Callable[[set[Any]], object]] = []
        next(_around(self.banner)).freshness = self

    @staticmethod
    def over(block: Any) -> "Freshness | None":
        """That of the column of results in which the `block` stands."""
        return next((each.freshness for each in _around(block) if hasattr(each, "freshness")), None)

    def made(self, values: Values) -> dict[Any, Any]:
        """Call with the values that the new result is made from."""
        values[self.stamp].made_from = self._signature(values)
        return {self.banner: ""}

    def cleared(self, values: Values) -> dict[Any, Any]:
        values[self.stamp].made_from = None
        return {self.banner: ""}

    def require(self, values: Values) -> None:
        """Call before a result is kept or handed out, with the values of `stamp` and of the watched inputs."""
        if self._is_stale(values):
            raise InputError(f"This result is out of date. Press \u201c{self._button}\u201d first.")

    def guard(self, wire: Callable[[set[Any]], object]) -> None:
        """`watch` will call `wire` with the inputs that `require` needs."""
        self._guarded.append(wire)

    def watch(self, inputs: Iterable[Any], triggers: Iterable[Any]) -> None:
        """Call once the column is built. The `triggers` should include the job's end, as inputs can change in it."""
        needed, notice = {*inputs, self.stamp}, render("out_of_date.html", button=self._button)

        def check(values: Values) -> str:
            return notice if self._is_stale(values) else ""

        for trigger in (*triggers, *returns_to(self.banner)):
            trigger(check, needed, self.banner, trigger_mode="always_last", **INSTANT)
        for wire in self._guarded:
            wire(needed)

    def _is_stale(self, values: Values) -> bool:
        made_from = values[self.stamp].made_from
        return made_from is not None and made_from != self._signature(values)


def returns_to(block: Any) -> list[Any]:
    """The events of coming back to the `block`'s tab. Other tabs change the sets and the open document unseen."""
    return [each.select for each in _around(block) if isinstance(each, gr.Tab)]


def _around(block: Any) -> Iterator[Any]:
    while block := block.parent:
        yield block
