"""Refuse an oversized request before it is read. Gradio reads a JSON body whole before it checks the password."""

from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from lusr_core.documents import limits


class RequestLimits:
    """Uploads go to disk and only after signing in, so they can be larger."""

    def __init__(self, app: ASGIApp) -> None:
        self._uploads = RequestBodyLimitMiddleware(app, limits.MAX_UNPACKED_BYTES)
        self._others = RequestBodyLimitMiddleware(app, limits.MAX_REQUEST_BYTES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path, kind = scope.get("path", ""), dict(scope.get("headers", ())).get(b"content-type", b"")
        is_form = path.startswith("/v1/") and kind.startswith(b"multipart/form-data")
        is_upload = is_form or path.endswith("/gradio_api/upload")
        await (self._uploads if is_upload else self._others)(scope, receive, send)
