"""The server's password, as a program gives it."""

import base64
import secrets
from contextlib import suppress

from fastapi import HTTPException, Request


def is_secret(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode(errors="replace"))


def check_access(request: Request, password: str | None) -> None:
    """It comes as a bearer token, or by basic authentication with any name."""
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    with suppress(ValueError):
        if scheme.lower() == "basic":
            given = base64.b64decode(given).decode().partition(":")[2]
    if password is not None and not is_secret(given, password):
        cause = "The password is wrong." if scheme else "Send the header Authorization: Bearer PASSWORD."
        raise HTTPException(401, cause, {"WWW-Authenticate": "Bearer"})
