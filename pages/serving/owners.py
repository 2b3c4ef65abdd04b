"""Who may open the computer's own courses: the browsers that have followed a link from the server's terminal.

No address or header proves that, since a proxy on the same computer has the owner's.
"""

import secrets
import threading
from pathlib import Path

from lusr_core.api.access import is_secret
from lusr_core.errors import InputError


class Invitation:
    """Each link works once, so one that is left in a browser's history or a list of processes opens nothing."""

    def __init__(self) -> None:
        self._address, self._ticket, self._lock = "", "", threading.Lock()

    def issue(self, address: str) -> str:
        self._address, self._ticket = address, secrets.token_hex(16)
        return f"{address}?owner={self._ticket}"

    def redeem(self, ticket: str, folder: Path, visitor: str) -> None:
        with self._lock:
            if self._ticket and is_secret(ticket, self._ticket):
                add_owner(folder, visitor)
                print(f"To open your courses in another browser too, use {self.issue(self._address)}", flush=True)


INVITATION = Invitation()


def add_owner(folder: Path, visitor: str) -> None:
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        (folder / "owners").mkdir(exist_ok=True)
        (folder / "owners" / visitor).touch()
    except OSError as error:
        raise InputError(f"The folder for courses cannot be written: {error.strerror}. Set LUSR_COURSES.") from error


def is_owner(folder: Path, visitor: str) -> bool:
    return (folder / "owners" / visitor).is_file()
