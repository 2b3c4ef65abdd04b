"""The server's password, which cannot be guessed quickly."""

import base64
import secrets
import time
from contextlib import suppress
from weakref import WeakValueDictionary

import anyio
from fastapi import HTTPException, Request

FREE_GUESSES = 5
SECONDS_A_GUESS = 5.0
LONGEST_WAIT_SECONDS = 30.0


def is_secret(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode(errors="replace"))


class Gate:
    """After a few wrong passwords, attempts wait in line, so a guesser delays the others but does not shut them out.

    The pace is shared, since addresses are cheap. A right password waits too, or a quick answer would give it away.
    """

    def __init__(self, password: str) -> None:
        self._password = password
        self._forgiven_at = 0.0
        self._line = anyio.Lock()
        self._lines_by_address: WeakValueDictionary[str, anyio.Lock] = WeakValueDictionary()

    async def admits(self, given: str, request: Request) -> bool:
        own_line = self._lines_by_address.setdefault(request.client.host if request.client else "", anyio.Lock())
        with anyio.move_on_after(LONGEST_WAIT_SECONDS):
            async with own_line, self._line:  # so each address holds one place
                await anyio.sleep(max(0, self._forgiven_at - FREE_GUESSES * SECONDS_A_GUESS - time.monotonic()))
                if is_secret(given, self._password):
                    return True
                self._forgiven_at = max(self._forgiven_at, time.monotonic()) + SECONDS_A_GUESS
                return False
        raise HTTPException(429, "Too many wrong passwords are being tried. Try again later.")

    async def check(self, request: Request) -> None:
        """A program gives the password as a bearer token, or by basic authentication with any name."""
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        with suppress(ValueError):
            if scheme.lower() == "basic":
                given = base64.b64decode(given).decode().partition(":")[2]
        if not (scheme and await self.admits(given, request)):
            cause = "The password is wrong." if scheme else "Send the header Authorization: Bearer PASSWORD."
            raise HTTPException(401, cause, {"WWW-Authenticate": "Bearer"})
