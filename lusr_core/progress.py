"""Progress and cancelling. Work reports to whoever is `watching` in its thread, so no function passes a callback on."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from itertools import count
from typing import TypeVar

Item = TypeVar("Item")
Listener = Callable[[float], object]
"""Gets the share of the work that is done, from 0 to 1. It can wait to pause the work, or raise to stop it."""


@dataclass(eq=False)
class _Watcher:
    listener: Listener
    done: float = 0.0


@dataclass(frozen=True)
class _Progress:
    watchers: tuple[_Watcher, ...] = ()
    """The innermost first. Only that one learns shares: to the others, all of its work is one moment."""
    start: float = 0.0
    stop: float = 1.0

    def at(self, share: float) -> float:
        return self.start * (1 - share) + self.stop * share


_current = ContextVar("progress", default=_Progress())  # noqa: B039


@contextmanager
def _using(progress: _Progress) -> Iterator[None]:
    token = _current.set(progress)
    try:
        yield
    finally:
        _current.reset(token)


def watching(listener: Listener) -> AbstractContextManager[None]:
    """A block whose work calls `listener` between batches. Read lazy results inside it, and never `yield` there."""
    return _using(_Progress((_Watcher(listener), *_current.get().watchers)))


def part(start: float, stop: float) -> AbstractContextManager[None]:
    """A block that does the work in hand from the share `start` to the share `stop`."""
    progress = _current.get()
    return _using(replace(progress, start=progress.at(start), stop=progress.at(stop)))


def report(share: float) -> None:
    """Say that this `share` of the work in hand is done, and `pause`."""
    progress = _current.get()
    for watcher in progress.watchers[:1]:
        watcher.done = progress.at(share)
    pause()


def pause() -> None:
    """Let those who watch hold up the work or stop it."""
    for watcher in _current.get().watchers:
        watcher.listener(watcher.done)


def each_within(block: Callable[[], AbstractContextManager[None]], lazy: Iterable[Item]) -> Iterator[Item]:
    """Each item of `lazy` is worked out inside a new `block`. A generator uses this in place of `with`."""
    items = iter(lazy)
    while True:
        with block():
            try:
                item = next(items)
            except StopIteration:
                return
        yield item


def steps(lazy: Iterable[Item], total: int) -> Iterator[Item]:
    """Each item of `lazy` is worked out as one of `total` equal parts. With a total of 0, each is the whole."""
    places = count()

    @contextmanager
    def step() -> Iterator[None]:
        done = next(places)
        with part(min(1, done / total), min(1, (done + 1) / total)) if total else part(0, 1):
            if done < total:  # finished work is not cancelled
                report(0)
            yield

    return each_within(step, lazy)
