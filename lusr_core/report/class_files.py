"""A class's reports as files: a page for each student, a page for the class, and a CSV."""

import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .. import __version__
from ..classroom.check import ClassResults, Entry
from ..errors import InputError
from ..locations import ASSETS
from .classroom import class_rows, essay_html, flags_first, overview_html, repeated_html
from .tables import Row, write_csv
from .templates import render
from .wording import evidence
from .writer_baseline import comparison_row

CLASS_PAGE, CLASS_TABLE, STUDENTS_FOLDER = "class.html", "class.csv", "students"
FORMAT_VERSION = 1

_FORMAT_TAG = b'<meta name="format" content="lusr-report">'
_TABLE_TAG = b"Format version"
_STAGING = ".lusr-new-"
_LONGEST_NAME = 50


def check_report_folder(folder: Path) -> None:
    """Reports go into a folder that is new, empty, or holds earlier ones."""
    if not folder.exists() or _is_report(folder / CLASS_PAGE):
        return
    if not folder.is_dir() or any(not entry.name.startswith(_STAGING) for entry in folder.iterdir()):
        raise InputError(f"{folder} is a file, or holds other files. Give a new folder for the reports.")


def write_reports(results: ClassResults, folder: Path) -> None:
    """Write the pages and the CSV file for a class's `results` into `folder`, in place of any earlier reports.

    The earlier ones stay until all the new ones are written, and also if no submission could be read.
    A file that LUSR did not write is never replaced or deleted.
    """
    check_report_folder(folder)
    if all(entry.document.reason for entry in results.entries):
        raise InputError("No submission could be read, so no report was written.")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=_STAGING, dir=folder) as staging:
        written = _write_files(results, Path(staging))
        if taken := [name for name in written if os.path.lexists(folder / name) and not _is_report(folder / name)]:
            raise InputError(f"LUSR did not write {folder / taken[0]}, and will not replace it. Move it away.")
        earlier = [page for page in (folder / STUDENTS_FOLDER).glob("*.html") if _is_own_page(page)]
        kept = [page.stat() for page in earlier]
        for name in written:
            (folder / name).parent.mkdir(exist_ok=True)
            (staging / name).replace(folder / name)
        for page, before in zip(earlier, kept, strict=True):
            if page.exists() and os.path.samestat(page.stat(), before):  # an old flag must not outlive a new check
                page.unlink()


def write_report_zip(results: ClassResults, path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        _write_files(results, Path(folder))
        shutil.make_archive(str(path.with_suffix("")), "zip", folder)


def _write_files(results: ClassResults, folder: Path) -> list[Path]:
    """Into an empty folder. Returns their paths within it."""
    (folder / STUDENTS_FOLDER).mkdir()
    _write(folder / CLASS_PAGE, class_page(results))
    write_class_table(results, folder / CLASS_TABLE)
    pages = {Path(STUDENTS_FOLDER, student_file_name(entries[0])): entries for entries in results.students.values()}
    for name, entries in pages.items():
        _write(folder / name, student_page(results, entries))
    return [Path(CLASS_PAGE), Path(CLASS_TABLE), *pages]


def write_student_page(results: ClassResults, student: int, path: Path) -> None:
    _write(path, student_page(results, results.students[student]))


def write_class_table(results: ClassResults, path: Path) -> None:
    revisions: Row = {"Model": results.calibration.weights_hash, "Calibration": results.calibration.hash}
    if results.writer_calibration:
        revisions["Baseline"] = results.writer_calibration.hash
    rows: list[Row] = [
        {
            **row,
            "Evidence": evidence(entry.result),
            "Threshold": entry.result.threshold,
            "False-alarm rate": results.false_alarm_rate,
            **(comparison_row(entry.baseline) if entry.baseline else {}),
            "Report": student_file_name(entry),
            "SHA-256": entry.document.sha256,
            "Date": results.date.isoformat(),
            **revisions,
            "Format version": FORMAT_VERSION,
        }
        for row, entry in zip(class_rows(results.entries), results.entries, strict=True)
    ]
    write_csv(rows, path)


def student_file_name(entry: Entry) -> str:
    """The number keeps namesakes apart, and names that differ only in what a file name cannot hold."""
    stem = re.sub(r"[\W_]+", "-", entry.name)[:_LONGEST_NAME].strip("-")
    number = f"-{entry.student}"
    return f"{stem.removesuffix(number) or 'student'}{number}.html"


def student_page(results: ClassResults, entries: Sequence[Entry]) -> str:
    """It says nothing of any classmate, so that the student can be given it."""
    parts = [{"sha256": entry.document.sha256, "essay": essay_html(entry, results)} for entry in entries]
    return _page("student_report.html", results, title=entries[0].name, parts=parts)


def class_page(results: ClassResults) -> str:
    entries = [results.entries[index] for index in flags_first(results.entries)]
    return _page(
        "class_report.html",
        results,
        title="Class report",
        overview=overview_html(results),
        repeated=repeated_html(results),
        rows=zip(entries, class_rows(entries), map(student_file_name, entries), strict=True),
    )


def _page(template: str, results: ClassResults, **values: object) -> str:
    style = (ASSETS / "style.css").read_text(encoding="utf-8")
    return render(template, results=results, style=style, version=__version__, format_version=FORMAT_VERSION, **values)


def _write(path: Path, page: str) -> None:
    path.write_text(page, encoding="utf-8", errors="replace")


def _is_report(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return (_TABLE_TAG if path.name == CLASS_TABLE else _FORMAT_TAG) in file.read(1000)


def _is_own_page(path: Path) -> bool:
    """A teacher's copy of a page, such as "Ann-Lee-3 (appeal).html", has a name that LUSR never gives."""
    return _is_report(path) and re.fullmatch(r"[^\W_]+(?:-[^\W_]+)*-\d+", path.stem) is not None
