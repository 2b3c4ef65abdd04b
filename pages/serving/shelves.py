"""Whose courses a visitor can open."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import gradio as gr
from gradio.context import LocalContext

from lusr_core.courses.shelf import SUFFIX, Shelf, courses_folder
from lusr_core.errors import InputError

from .owners import INVITATION, is_owner

LOOPBACK = ("127.0.0.1", "localhost", "::1", "[::1]")

# The browser's secret key, and after it the ticket of the link that led here.
BROWSER_KEY_SCRIPT = """() => {
    const bytes = [...crypto.getRandomValues(new Uint8Array(32))], address = new URL(location);
    localStorage.lusrShelf ??= bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
    const ticket = address.searchParams.get("owner") ?? "";
    address.searchParams.delete("owner");
    history.replaceState(history.state, "", address);
    return `${localStorage.lusrShelf} ${ticket}`;
}"""

_KEY = re.compile(r"[0-9a-f]{64}")
_FORWARDING = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via")


@dataclass(frozen=True)
class Visitor:
    """A browser, together with the name that is signed in there if the server has a password."""

    courses: Path
    key: str
    name: str | None = None

    @property
    def id(self) -> str:
        name = "" if self.name is None else ":" + " ".join(self.name.casefold().split())
        return hashlib.sha256((self.key + name).encode(errors="replace")).hexdigest()

    @property
    def is_owner(self) -> bool:
        return is_owner(self.courses, self.id)

    @property
    def folder(self) -> Path:
        return self.courses if self.is_owner else self._private_folder

    @property
    def _private_folder(self) -> Path:
        return self.courses / "visitors" / self.id

    def left_behind(self) -> list[Shelf]:
        """Where this browser kept courses under no name, or before it followed the owner's link."""
        folders = {self._private_folder, Visitor(self.courses, self.key)._private_folder} - {self.folder}
        return [Shelf(folder) for folder in folders]


def visitor_for(browser_key: str | None) -> Visitor:
    folder, request = courses_folder(), LocalContext.request.get(None)
    key, _, ticket = (browser_key or "").partition(" ")
    if folder is None:
        raise InputError("Keeping courses is off on this server. Run LUSR on your own computer to keep one.")
    if not _KEY.fullmatch(key):
        raise InputError("Courses need the browser's local storage. Allow it, and reload the page.")
    visitor = Visitor(folder, key, request.username)
    INVITATION.redeem(ticket, folder, visitor.id)
    # A shelf of its own would part a teacher's courses between two browsers on one computer.
    if not (visitor.is_owner or is_shared(LocalContext.blocks.get(None)) or _is_forwarded(request)):
        raise InputError(
            "Courses open only for the person who started LUSR. If that is you, open the last link in the window "
            "where LUSR is running. This browser will then be remembered."
        )
    return visitor


def has_courses(folder: Path) -> bool:
    return any(folder.glob(f"*{SUFFIX}"))


def is_shared(app: gr.Blocks) -> bool:
    return bool(app.auth) or app.server_name not in LOOPBACK


def _is_forwarded(request: gr.Request) -> bool:
    headers = request.headers
    addresses = [f"//{headers.get('host')}", *filter(None, [headers.get("origin")])]
    return any(urlsplit(each).hostname not in LOOPBACK for each in addresses) or any(map(headers.get, _FORWARDING))
