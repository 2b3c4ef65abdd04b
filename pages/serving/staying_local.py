"""Close the ways in which Gradio and the browser would reach other sites."""

from typing import NoReturn

from fastapi import HTTPException
from gradio import processing_utils, routes

# Some browsers check spelling by sending what is typed or pasted to their maker.
NO_SPELLCHECK_SCRIPT = "() => { document.documentElement.spellcheck = false; }"


def refuse_to_fetch() -> None:
    """Gradio downloads any address that a request gives in place of a file, and has no option against it."""
    routes.secure_url_stream_response = processing_utils.async_ssrf_protected_get = _refuse


async def _refuse(*_: object, **__: object) -> NoReturn:
    raise HTTPException(403, "LUSR fetches nothing from other sites. Upload the file.")
