"""Keep visitors' files apart, and free what Gradio holds for those who have gone.

That is a copy of the layout for each, and any state that was changed in place, such as a class's essays.
"""

import datetime
import secrets
from collections.abc import Callable
from typing import Any

from gradio import route_utils
from gradio.context import LocalContext
from gradio.state_holder import StateHolder

MOST_KEPT = 1000
"""Past this, Gradio drops the visitor who has been idle longest."""

_KEPT_AFTER_LEAVING = datetime.timedelta(hours=1)


class _OwnUpload(route_utils.GradioUploadFile):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.sha.update(secrets.token_bytes(16))


def keep_uploads_apart() -> None:
    """Gradio files an upload by its content, so the Class tab would delete it under another visitor who sent it too."""
    route_utils.GradioUploadFile = _OwnUpload


def forget_api_caller() -> None:
    """The routes keep no state, so a script's many clients need neither take memory nor push out a teacher."""
    blocks, request = LocalContext.blocks.get(None), LocalContext.request.get(None)
    if blocks and request:
        visit = blocks.state_holder.session_data.get(request.session_hash)
        if visit and not visit.state_data:
            _forget(blocks.state_holder, request.session_hash)


def connection() -> Callable[[], bool]:
    """Tells whether the client of this thread's event is still there. Gradio notes it, but lets the event run on."""
    blocks = LocalContext.blocks.get(None)
    event = blocks._queue.event_ids_to_events.get(LocalContext.event_id.get(None)) if blocks else None
    return lambda: event is None or event.alive


def forget_the_departed(holder: StateHolder, now: datetime.datetime) -> None:
    for name, visit in list(holder.session_data.items()):
        if visit.is_closed and now - holder.time_last_used.get(name, now) > _KEPT_AFTER_LEAVING:
            _forget(holder, name)


def _forget(holder: StateHolder, name: str) -> None:
    with holder.lock:
        holder.session_data.pop(name, None)
        holder.time_last_used.pop(name, None)
