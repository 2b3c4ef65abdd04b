"""Long work in a tab: its turn, progress, cancelling, and errors that people can read."""

import html
import inspect
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import wraps
from itertools import count
from typing import Any, TypeVar

import gradio as gr

from lusr_core.documents import Document
from lusr_core.errors import LusrError
from lusr_core.progress import Listener, steps, watching

from .turns import Abandoned, Place, Turns
from .visitors import connection, forget_api_caller

Outcome = TypeVar("Outcome")
Values = dict[Any, Any]
"""What a handler gets when its inputs are a set: each component's value."""

PRIVATE: dict[str, Any] = {"api_visibility": "private"}
INSTANT: dict[str, Any] = {**PRIVATE, "show_progress": "hidden"}
# Gradio starts these at once, and `TURNS` holds them back.
IN_TURN: dict[str, Any] = {"concurrency_limit": None}

_POLL_SECONDS, _REDRAW_SECONDS = 0.2, 0.5

TURNS = Turns()
"""One for the process, as its cores are."""


class Cancelled(Exception):
    pass


class Job:
    """One visitor's running work. Gradio can only cancel between yields, which would not stop a long document."""

    def __init__(self) -> None:
        self.cancelled = False

    def cancel(self) -> None:
        self.cancelled = True

    def on_wait(self, progress: gr.Progress) -> Callable[[int], None]:
        """For a job in the queue: shows its place, and raises `Cancelled`."""

        def report(ahead: int) -> None:
            if self.cancelled:
                raise Cancelled
            progress(0, f"Waiting for {ahead} other jobs")

        return report

    def _showing(self, progress: gr.Progress, describe: Callable[[float], str]) -> Listener:
        due = 0.0

        def show(share: float) -> None:
            nonlocal due
            if self.cancelled:
                raise Cancelled
            description = describe(share)
            if time.monotonic() >= due:  # a browser that redraws for each short text is too busy to take a Cancel
                due = time.monotonic() + _REDRAW_SECONDS
                progress(share, description)

        return show

    def doing(self, progress: gr.Progress, description: str) -> AbstractContextManager[None]:
        """The work inside shows its progress, and raises `Cancelled`."""
        return watching(self._showing(progress, lambda _: description))

    def reading(self, progress: gr.Progress) -> Listener:
        """For `read_uploads`: it shows the count of files, and raises `Cancelled`."""
        files = count(1)
        return self._showing(progress, lambda _: f"Reading file {next(files)}")

    def each_of(
        self,
        documents: Sequence[Document],
        work: Callable[[Iterator[Document]], Iterable[Outcome]],
        progress: gr.Progress,
    ) -> list[Outcome]:
        """What `work` finds in each document. Cancelling keeps the results that were ready."""
        ready: list[Outcome] = []
        total = len(documents)
        show = self._showing(progress, lambda _: f"Reading text {min(len(ready) + 1, total)} of {total}")
        with suppress(Cancelled), watching(show):
            for outcome in steps(work(iter(documents)), total):  # as a stream, which borrows no GPU
                ready.append(outcome)
        return ready

    def wait_for(self, work: Callable[[], Outcome]) -> Outcome:
        """For work that cannot pause. Cancelling leaves it to finish unseen."""
        outcome = in_background(work)
        while not wait([outcome], _POLL_SECONDS).done:
            if self.cancelled:
                raise Cancelled
        return outcome.result()


def in_background(work: Callable[[], Outcome]) -> Future[Outcome]:
    """In a thread of its own, and not a pool's, which Ctrl-C would wait for."""
    outcome: Future[Outcome] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome


@contextmanager
def shown_errors() -> Iterator[None]:
    try:
        yield
    except LusrError as error:
        raise gr.Error(html.escape(str(error), quote=False), print_exception=False) from error


def showing_errors(handler: Callable[..., Any]) -> Callable[..., Any]:
    return shown_errors()(handler)


@contextmanager
def api_turn() -> Iterator[None]:
    forget_api_caller()
    try:
        with shown_errors(), TURNS.place(is_wanted=connection()) as place, TURNS.running(place):
            yield
    except Abandoned as error:
        raise gr.Error("The connection was lost.", print_exception=False) from error


@contextmanager
def http_turn(is_wanted: Callable[[], bool]) -> Iterator[None]:
    with TURNS.place(is_wanted=is_wanted) as place, TURNS.running(place):
        yield


def in_turn(work: Callable[..., Any]) -> Callable[..., Any]:
    """`work` returns or yields its outputs, and has a `Job` and a `gr.Progress` among its arguments or `Values`."""

    @wraps(work)
    def returning(*arguments: Any) -> Any:
        try:
            with suppress(Abandoned), _queued(arguments) as place, TURNS.running(place):
                return work(*arguments)
        except Cancelled:
            gr.Info("Cancelled. Nothing was changed.")
        return gr.skip()

    @wraps(work)
    def yielding(*arguments: Any) -> Iterator[Any]:
        with suppress(Cancelled, Abandoned), _queued(arguments) as place, closing(work(*arguments)) as outputs:
            while True:
                with TURNS.running(place):  # anew for each step, which Gradio may run in another thread
                    step = next(outputs, None)
                if step is None:
                    return
                yield step
        yield gr.skip()

    return yielding if inspect.isgeneratorfunction(work) else returning


@contextmanager
def _queued(arguments: Sequence[Any]) -> Iterator[Place]:
    """Raises `Cancelled` if the visitor cancels while waiting."""
    given = [*arguments, *(value for each in arguments if isinstance(each, dict) for value in each.values())]
    job: Job = next(argument for argument in given if isinstance(argument, Job))
    progress = next(argument for argument in arguments if isinstance(argument, gr.Progress))
    try:
        with shown_errors(), TURNS.place(job.on_wait(progress), connection()) as place:
            yield place
    finally:
        job.cancelled = False


def wire_job(
    start: gr.Button,
    cancel: gr.Button,
    job: gr.State,
    work: Callable[..., Any],
    also_on: Sequence[Any] = (),
    **event: Any,
) -> Any:
    """Run `work` in its turn, on a click or on the other events, with Cancel offered meanwhile. Returns its event."""

    def buttons(running: bool) -> Callable[[Job], tuple[Any, Any]]:
        def switch(own: Job) -> tuple[Any, Any]:
            own.cancelled = False  # only while no work runs, or a click on Cancel would be lost
            return gr.update(interactive=not running), gr.update(visible=running)

        return switch

    started = gr.on([start.click, *also_on], buttons(True), job, [start, cancel], **INSTANT)
    worked = started.then(in_turn(work), **event, **PRIVATE, **IN_TURN)
    for ending in (worked.success, worked.failure):  # `then` does not follow an error
        ending(buttons(False), job, [start, cancel], **INSTANT)
    cancel.click(Job.cancel, job, queue=False, **INSTANT)
    return worked
