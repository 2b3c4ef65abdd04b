"""Gradio's sign-in page, behind the same gate as the HTTP API."""

from contextvars import ContextVar
from typing import Any

from fastapi import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from lusr_core.api.access import Gate

_MESSAGE = (
    "Enter a name of your choice, and the password for this LUSR server. "
    "Your courses open only in this browser and under that name."
)

_scope: ContextVar[Scope] = ContextVar("scope")


class NoteAddress:
    """Gradio tells its check only the name and the password."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        _scope.set(scope)
        await self._app(scope, receive, send)


def sign_in_options(gate: Gate) -> dict[str, Any]:
    async def is_right(_name: str, given: str) -> bool:
        return await gate.admits(given, Request(_scope.get()))

    return {"auth": is_right, "auth_message": _MESSAGE}
