"""A class's reports as files: a page for each student, a page for the class, and a CSV."""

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
_LONGEST_NAME = 50


def check_report_folder(folder: Path) -> None:
    """Reports go into a folder that is new, empty, or holds earlier ones."""
    if folder.exists() and (not folder.is_dir() or (any(folder.iterdir()) and not _is_report(folder / CLASS_PAGE))):
        raise InputError(f"{folder} is a file, or holds other files. Give a new folder for the reports.")


def write_reports(results: ClassResults, folder: Path) -> None:
    """Write the pages and the CSV file for a class's `results` into `folder`, in place of any earlier reports."""
    check_report_folder(folder)
    students = folder / STUDENTS_FOLDER
    students.mkdir(parents=True, exist_ok=True)
    for earlier in filter(_is_report, students.glob("*.html")):  # an old flag must not outlive a new check
        earlier.unlink()
    _write(folder / CLASS_PAGE, class_page(results))
    write_class_table(results, folder / CLASS_TABLE)
    for entries in results.students.values():
        _write(students / student_file_name(entries[0]), student_page(results, entries))


def write_report_zip(results: ClassResults, path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_reports(results, Path(folder))
        shutil.make_archive(str(path.with_suffix("")), "zip", folder)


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
        return _FORMAT_TAG in file.read(1000)
