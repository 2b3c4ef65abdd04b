"""Downloads that are written when they are asked for, so that none is stale or has expired."""

import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import gradio as gr

from ..serving.work import INSTANT, Values, shown_errors
from .freshness import Freshness

File = tuple[str, Callable[[Path], object]]
"""Its name, and what writes it."""

NOTHING_HELD = "The server no longer holds this result. It may have been restarted. Check again."

_SAVE = (
    "(file) => { Object.assign(document.createElement('a'), { href: file.url, download: file.orig_name }).click(); }"
)


def cached_download(button: gr.DownloadButton, name: str, write: Callable[[Path], object]) -> str:
    """Write a file straight into Gradio's cache, which is emptied on a timer, and leave no other copy."""
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder) / name)
        return str(button.move_resource_to_block_cache(Path(folder) / name))


def download_button(label: str, make: Callable[[Values], File], inputs: Iterable[Any], **options: Any) -> gr.Button:
    """`make` gets the values of the `inputs`. Under a `Freshness`, it is not called for an out-of-date result."""
    button = gr.Button(label, size="md", elem_classes="download", **options)
    carrier, fresh = gr.DownloadButton(visible=False), Freshness.over(button)

    def write(values: Values) -> str:
        with shown_errors():
            if fresh:
                fresh.require(values)
            return cached_download(carrier, *make(values))

    def wire(watched: set[Any]) -> None:
        button.click(write, {*inputs, *watched}, carrier, **INSTANT).success(None, carrier, js=_SAVE, **INSTANT)

    if fresh:
        fresh.guard(wire)
    else:
        wire(set())
    return button
