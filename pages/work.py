"""Long work in a tab: progress, cancelling, and errors that people can read."""

import html
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import gradio as gr

from lusr_core.documents import Document
from lusr_core.errors import LusrError

Outcome = TypeVar("Outcome")

PRIVATE: dict[str, Any] = {"api_visibility": "private"}
INSTANT: dict[str, Any] = {**PRIVATE, "show_progress": "hidden"}


class Cancelled(Exception):
    pass


class Job:
    """One visitor's running work. Gradio can only cancel between yields, which would not stop a long document."""

    def __init__(self) -> None:
        self.cancelled = False
        self._started = 0

    def cancel(self) -> None:
        self.cancelled = True

    def on_share(self, progress: gr.Progress, description: str) -> Callable[[float], None]:
        """For one piece of work: reports its progress, and raises `Cancelled`."""
        self.cancelled = False

        def report(share: float) -> None:
            if self.cancelled:
                raise Cancelled
            progress(share, description)

        return report

    def watch(self, documents: Sequence[Document], progress: gr.Progress) -> dict[str, Any]:
        """The `texts` and `on_batch` arguments of a detector, which report progress and raise `Cancelled`."""
        self.cancelled = False

        def on_batch(share: float) -> None:
            if self.cancelled:
                raise Cancelled
            progress((self._started + share) / len(documents), f"Reading text {self._started + 1} of {len(documents)}")

        def texts() -> Iterator[Document]:
            for self._started, document in enumerate(documents):
                on_batch(0)
                yield document

        return {"texts": texts(), "on_batch": on_batch}


def until_cancelled(results: Iterator[Outcome]) -> list[Outcome]:
    """Cancelling keeps the results that were ready."""
    ready = []
    with suppress(Cancelled):
        for result in results:
            ready.append(result)
    return ready


@contextmanager
def shown_errors() -> Iterator[None]:
    try:
        yield
    except LusrError as error:
        raise gr.Error(html.escape(str(error), quote=False), print_exception=False) from error


def wire_job(
    start: gr.Button,
    cancel: gr.Button,
    job: gr.State,
    work: Callable[..., Any],
    also_on: Sequence[Any] = (),
    **event: Any,
) -> None:
    """Run `work` on a click, or on the other events, with Cancel offered while it runs."""

    def buttons(running: bool) -> Callable[[], tuple[Any, Any]]:
        return lambda: (gr.update(interactive=not running), gr.update(visible=running))

    started = gr.on([start.click, *also_on], buttons(True), outputs=[start, cancel], **INSTANT)
    worked = started.then(work, **event, **PRIVATE)
    for ending in (worked.success, worked.failure):  # `then` does not follow an error
        ending(buttons(False), outputs=[start, cancel], **INSTANT)
    cancel.click(Job.cancel, job, queue=False, **INSTANT)
