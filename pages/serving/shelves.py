"""Whose courses a visitor can open."""

import hashlib
import re
from urllib.parse import urlsplit

from gradio.context import LocalContext

from lusr_core.courses.shelf import Shelf, courses_folder
from lusr_core.errors import InputError

LOOPBACK = ("127.0.0.1", "localhost", "::1", "[::1]")

BROWSER_KEY_SCRIPT = """() => {
    const bytes = [...crypto.getRandomValues(new Uint8Array(32))];
    localStorage.lusrShelf ??= bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
    return localStorage.lusrShelf;
}"""

_KEY = re.compile(r"[0-9a-f]{64}")
_FORWARDING = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via")


def shelf_for(browser_key: str | None) -> Shelf:
    """The computer's own for its owner. On a shared server, each browser has one that only its secret key opens."""
    folder = courses_folder()
    if folder is None:
        raise InputError("Keeping courses is off on this server. Run LUSR on your own computer to keep one.")
    if is_own_computer():
        return Shelf(folder)
    if not browser_key or not _KEY.fullmatch(browser_key):
        raise InputError("On a shared server, courses need the browser's local storage. Allow it, and reload the page.")
    return Shelf(folder / "visitors" / hashlib.sha256(browser_key.encode()).hexdigest())


def is_own_computer() -> bool:
    """A server on loopback can still be shared through a proxy, which a password or the request's headers reveal."""
    blocks, request = LocalContext.blocks.get(None), LocalContext.request.get(None)
    if not blocks or not request or blocks.auth or getattr(blocks, "server_name", None) not in LOOPBACK:
        return False
    headers = request.headers
    addresses = [f"//{headers.get('host')}", *filter(None, [headers.get("origin")])]
    return all(urlsplit(each).hostname in LOOPBACK for each in addresses) and not any(map(headers.get, _FORWARDING))
