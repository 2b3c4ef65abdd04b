"""Long work in a tab: its turn, progress, cancelling, and errors that people can read."""

import html
import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import wraps
from typing import Any, TypeVar

import gradio as gr

from lusr_core.documents import Document
from lusr_core.errors import LusrError

from .turns import Abandoned, Place, Turns, give_way
from .visitors import connection, forget_api_caller

Outcome = TypeVar("Outcome")

PRIVATE: dict[str, Any] = {"api_visibility": "private"}
INSTANT: dict[str, Any] = {**PRIVATE, "show_progress": "hidden"}
# Gradio starts these at once, and `TURNS` holds them back.
IN_TURN: dict[str, Any] = {"concurrency_limit": None}

TURNS = Turns()
"""One for the process, as its cores are."""


class Cancelled(Exception):
    pass


class Job:
    """One visitor's running work. Gradio can only cancel between yields, which would not stop a long document."""

    def __init__(self) -> None:
        self.cancelled = False
        self._started = 0

    def cancel(self) -> None:
        self.cancelled = True

    def on_wait(self, progress: gr.Progress) -> Callable[[int], None]:
        """For a job in the queue: shows its place, and raises `Cancelled`."""
        self.cancelled = False

        def report(ahead: int) -> None:
            if self.cancelled:
                raise Cancelled
            progress(0, f"Waiting for {ahead} other jobs")

        return report

    def _pause(self) -> None:
        if self.cancelled:
            raise Cancelled
        give_way()

    def on_share(self, progress: gr.Progress, description: str) -> Callable[[float], None]:
        """For one piece of work: reports its progress, and raises `Cancelled`."""
        self.cancelled = False

        def report(share: float) -> None:
            self._pause()
            progress(share, description)

        return report

    def watch(self, documents: Sequence[Document], progress: gr.Progress) -> dict[str, Any]:
        """The `texts` and `on_batch` arguments of a detector, which report progress and raise `Cancelled`."""
        self.cancelled = False

        def on_batch(share: float) -> None:
            self._pause()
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


@contextmanager
def api_turn() -> Iterator[None]:
    forget_api_caller()
    try:
        with shown_errors(), TURNS.place(is_wanted=connection()) as place, TURNS.running(place):
            yield
    except Abandoned as error:
        raise gr.Error("The connection was lost.", print_exception=False) from error


def in_turn(work: Callable[..., Any]) -> Callable[..., Any]:
    """`work` returns or yields its outputs, and has a `Job` and a `gr.Progress` among its arguments."""

    @wraps(work)
    def returning(*arguments: Any) -> Any:
        with suppress(Cancelled, Abandoned), _queued(arguments) as place, TURNS.running(place):
            return work(*arguments)
        return gr.skip()

    @wraps(work)
    def yielding(*arguments: Any) -> Iterator[Any]:
        with suppress(Cancelled, Abandoned), _queued(arguments) as place, closing(work(*arguments)) as steps:
            while True:
                with TURNS.running(place):  # anew for each step, which Gradio may run in another thread
                    step = next(steps, None)
                if step is None:
                    return
                yield step
        yield gr.skip()

    return yielding if inspect.isgeneratorfunction(work) else returning


@contextmanager
def _queued(arguments: Sequence[Any]) -> Iterator[Place]:
    """Raises `Cancelled` if the visitor cancels while waiting."""
    job: Job = next(argument for argument in arguments if isinstance(argument, Job))
    progress = next(argument for argument in arguments if isinstance(argument, gr.Progress))
    with shown_errors(), TURNS.place(job.on_wait(progress), connection()) as place:
        yield place


def wire_job(
    start: gr.Button,
    cancel: gr.Button,
    job: gr.State,
    work: Callable[..., Any],
    also_on: Sequence[Any] = (),
    **event: Any,
) -> Any:
    """Run `work` in its turn, on a click or on the other events, with Cancel offered meanwhile. Returns its event."""

    def buttons(running: bool) -> Callable[[], tuple[Any, Any]]:
        return lambda: (gr.update(interactive=not running), gr.update(visible=running))

    started = gr.on([start.click, *also_on], buttons(True), outputs=[start, cancel], **INSTANT)
    worked = started.then(in_turn(work), **event, **PRIVATE, **IN_TURN)
    for ending in (worked.success, worked.failure):  # `then` does not follow an error
        ending(buttons(False), outputs=[start, cancel], **INSTANT)
    cancel.click(Job.cancel, job, queue=False, **INSTANT)
    return worked
