"""A folder of reports: an index page, a CSV file, and a page for each student or document."""

import os
import re
import tempfile
from collections.abc import Callable
from pathlib import Path

from .. import __version__
from ..errors import InputError
from ..locations import ASSETS
from ..text.printable import printable
from .templates import render

FORMAT_VERSION = 1

_FORMAT_TAG = b'<meta name="format" content="lusr-report">'
_TABLE_TAG = b"Format version"
_STAGING = ".lusr-new-"
_LONGEST_NAME, _LONGEST_HEADER = 50, 90


def check_folder(folder: Path, index: str) -> None:
    """Reports go into a folder that is new, empty, or holds earlier ones, which their `index` page tells."""
    if not folder.exists() or _is_report(folder / index):
        return
    if not folder.is_dir() or any(not entry.name.startswith(_STAGING) for entry in folder.iterdir()):
        raise InputError(f"{folder} is a file, or holds other files. Give a new folder for the reports.")


def replace_reports(folder: Path, pages: str, write: Callable[[Path], list[Path]]) -> None:
    """`write` fills an empty folder, and returns the paths within it. `pages` names the subfolder of pages.

    The earlier reports stay until all the new ones are written. A file that LUSR did not write is never replaced.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=_STAGING, dir=folder) as staging:
        written = write(Path(staging))
        if taken := [name for name in written if os.path.lexists(folder / name) and not _is_report(folder / name)]:
            raise InputError(f"LUSR did not write {folder / taken[0]}, and will not replace it. Move it away.")
        earlier = [page for page in (folder / pages).glob("*.html") if _is_own_page(page)]
        kept = [page.stat() for page in earlier]
        for name in written:
            (folder / name).parent.mkdir(exist_ok=True)
            (staging / name).replace(folder / name)
        for page, before in zip(earlier, kept, strict=True):
            if page.exists() and os.path.samestat(page.stat(), before):  # an old flag must not outlive a new check
                page.unlink()


def page_name(label: str, number: int, otherwise: str) -> str:
    """The number keeps namesakes apart, and names that differ only in what a file name cannot hold."""
    stem = re.sub(r"[\W_]+", "-", label)[:_LONGEST_NAME].strip("-")
    return f"{stem.removesuffix(f'-{number}') or otherwise}-{number}.html"


def report_page(template: str, title: str, **values: object) -> str:
    """A page that stands alone. In print, every sheet has the title and its number."""
    style = (ASSETS / "style.css").read_text(encoding="utf-8")
    header = "".join(f"\\{ord(character):06x}" for character in printable(title)[:_LONGEST_HEADER])
    return render(
        template, title=title, header=header, style=style, version=__version__, format_version=FORMAT_VERSION, **values
    )


def write_page(path: Path, page: str) -> None:
    path.write_text(page, encoding="utf-8", errors="replace")


def _is_report(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return (_TABLE_TAG if path.suffix == ".csv" else _FORMAT_TAG) in file.read(1000)


def _is_own_page(path: Path) -> bool:
    """A teacher's copy of a page, such as "Ann-Lee-3 (appeal).html", has a name that LUSR never gives."""
    return _is_report(path) and re.fullmatch(r"[^\W_]+(?:-[^\W_]+)*-\d+", path.stem) is not None
