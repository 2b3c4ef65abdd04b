"""A client that goes away is no fault of the server's, so it leaves no traceback in the log."""

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send


class QuietDisconnects:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await self._app(scope, receive, send)
        except ClientDisconnect:
            pass
        except RuntimeError as error:
            # A client came back for a stream that has ended. Gradio tells it so, and then raises in mid-response.
            if not (isinstance(error.__cause__, HTTPException) and scope["path"].endswith("/queue/data")):
                raise
            await send({"type": "http.response.body"})
