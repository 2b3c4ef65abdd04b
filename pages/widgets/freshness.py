"""Mark a result as out of date once what it was made from has changed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import gradio as gr

from lusr_core.report.templates import render

from ..serving.work import INSTANT, Values


@dataclass
class _Stamp:
    made_from: object = None


class Freshness:
    """A banner, at the top of a column of results. While it shows, the style sheet hides the column's downloads.

    Args:
        button: The name of the button that makes the result again.
        signature: Sums up the values that a result depends on. It must be comparable.
    """

    def __init__(self, button: str, signature: Callable[[Values], object]) -> None:
        self._notice, self._signature = render("out_of_date.html", button=button), signature
        self.banner = gr.HTML(elem_classes="banner")
        self.stamp = gr.State(_Stamp())

    def made(self, values: Values) -> dict[Any, Any]:
        """Call with the values that the new result is made from."""
        values[self.stamp].made_from = self._signature(values)
        return {self.banner: ""}

    def cleared(self, values: Values) -> dict[Any, Any]:
        values[self.stamp].made_from = None
        return {self.banner: ""}

    def watch(self, inputs: Iterable[Any], triggers: Iterable[Any]) -> None:
        """The `triggers` should include the job's end, since an input can change while it runs."""

        def check(values: Values) -> str:
            made_from = values[self.stamp].made_from
            return "" if made_from is None or made_from == self._signature(values) else self._notice

        for trigger in triggers:
            trigger(check, {*inputs, self.stamp}, self.banner, trigger_mode="always_last", **INSTANT)
