"""The queue for model work: bounded, and with short jobs ahead of long ones.

Gradio's own is first come, first served, and when it is full it refuses even the events that only switch a button.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field

from lusr_core.errors import BusyError
from lusr_core.progress import watching

DEFAULT_PLACES = 32
AT_ONCE = 2
SLICE_SECONDS = 2.0

_POLL_SECONDS = 0.2


class QueueFull(BusyError):
    pass


class Abandoned(Exception):
    """The client has gone, and no one waits for the result."""


@dataclass(eq=False)
class Place:
    on_wait: Callable[[int], None]
    """Gets the number of jobs ahead, several times a second. It can raise to give up."""
    is_wanted: Callable[[], bool] = lambda: True
    used: float = 0.0
    since: float | None = field(default=None, repr=False)

    def seconds(self, now: float) -> float:
        return self.used + (0 if self.since is None else now - self.since)


class Turns:
    """Jobs are ranked by the slices of time that they have had, and then by arrival. The first few run.

    So an essay passes a class that has begun, and classes share the time. A job that cannot pause for a while, as
    UMAP cannot, falls behind all the same, and holds up no one.
    """

    def __init__(self, places: int = DEFAULT_PLACES, clock: Callable[[], float] = time.monotonic) -> None:
        self.places = places
        self._clock = clock
        self._taken: list[Place] = []
        self._changed = threading.Condition()

    @contextmanager
    def place(
        self, on_wait: Callable[[int], None] = lambda ahead: None, is_wanted: Callable[[], bool] = lambda: True
    ) -> Iterator[Place]:
        """Takes a place, and waits for its first turn. Any wait raises `Abandoned` once it is not wanted."""
        place = Place(on_wait, is_wanted)
        with self._changed:
            if len(self._taken) >= self.places:
                raise QueueFull("The server is busy: its queue is full. Nothing was checked. Try again in a minute.")
            self._taken.append(place)
        try:
            self.wait(place)
            yield place
        finally:
            with self._changed:
                self._taken.remove(place)
                self._changed.notify_all()

    def running(self, place: Place) -> AbstractContextManager[None]:
        """The work inside pauses between batches while other jobs are ahead."""
        return watching(lambda _: self.wait(place))

    def wait(self, place: Place) -> None:
        with self._changed:
            place.used, place.since = place.seconds(self._clock()), None
            while place.is_wanted() and (ahead := self._ahead(place)) >= AT_ONCE:
                place.on_wait(ahead)
                self._changed.wait(_POLL_SECONDS)
            if not place.is_wanted():
                raise Abandoned
            place.since = self._clock()

    def _ahead(self, place: Place) -> int:
        now = self._clock()
        return sorted(self._taken, key=lambda other: other.seconds(now) // SLICE_SECONDS).index(place)
