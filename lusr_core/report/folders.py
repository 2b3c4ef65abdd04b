"""A folder of reports: an index page, a CSV file, and a page for each student or document."""

import csv
import re
from pathlib import Path

from .. import __version__
from ..locations import ASSETS
from ..storage import OutputFolder
from ..storage.ownership import opens_with
from ..text.printable import printable
from .templates import render

FORMAT_VERSION = 1

_LONGEST_NAME, _LONGEST_HEADER = 50, 90

# What tells the reports of release 0.1.0, which came without a list of their files.
_PAGE_OPENING = rb'.*<meta name="format" content="lusr-report">'
_PAGE_NAME = re.compile(r"class|index|[^\W_]+(?:-[^\W_]+)*-\d+")
_COLUMN = re.compile(
    "Student( id)?|Document|Author|Verdict|Earlier (work|texts)|Score|Words|Note|Detail|File|Evidence|Threshold|"
    "False-alarm rate|Distance( threshold)?|Not compared because|Report|SHA-256|Date|Model|Calibration|Baseline|"
    "Format version|Assignment|Shared words|Style changes|Nearest set|Shares text with"
)
_WRITING_SECONDS = 10


def report_folder(folder: Path, index: str, table: str, pages: str) -> OutputFolder:
    """Reports go into a folder that is new, empty, or holds earlier ones. `pages` names the subfolder of pages."""
    parts = (index, table, f"{pages}/*.html")
    return OutputFolder(folder, parts, lambda path: _looks_untouched(path, folder / index), marks=parts)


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


def _looks_untouched(path: Path, index: Path) -> bool:
    """A teacher's copy of a page, such as "Ann-Lee-3 (appeal).html", has a name that LUSR never gives.

    A table that someone has worked in has another column, or is younger than the `index` page.
    """
    if path.suffix == ".html":
        return bool(_PAGE_NAME.fullmatch(path.stem)) and opens_with(path, _PAGE_OPENING)
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        columns = next(csv.reader([file.readline(1000)]), [])
    is_as_old = index.is_file() and path.stat().st_mtime <= index.stat().st_mtime + _WRITING_SECONDS
    return is_as_old and "Format version" in columns and all(map(_COLUMN.fullmatch, columns))
