"""The Hide names box of the Class and Course tabs. One tick holds for both."""

from typing import Any

import gradio as gr

from ..serving.work import INSTANT
from .freshness import returns_to
from .workspace import Workspace

# While a box is ticked, the style sheet hides this, so that no reply that comes late can show a name.
_NAMED = '<div class="named">{}</div>'
_SAME = "(value) => value"


def hide_names_box(workspace: Workspace) -> Any:
    """Returns the event that follows a tick, by when `workspace.hide_names` has the new value."""
    box = gr.Checkbox(False, label="Hide names", info="In the essays too.", elem_classes="hide-names")
    for trigger in returns_to(box):
        trigger(None, workspace.hide_names, box, js=_SAME, **INSTANT)
    return box.input(None, box, workspace.hide_names, js=_SAME, trigger_mode="multiple", **INSTANT)


def wrapper(hides_names: bool | None) -> str:
    """Whatever may hold a name takes the place of its braces."""
    return "{}" if hides_names else _NAMED
