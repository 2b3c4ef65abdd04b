"""A class's reports as files: a page for each student, a page for the class, and a CSV."""

import datetime
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ..classroom.anonymity import masked
from ..classroom.check import ClassResults, Entry
from ..classroom.masking import NameMask
from ..errors import InputError
from ..examination import Examination
from .classroom import class_pairs_html, class_rows, flags_first, overview_html, repeated_html
from .examination import examination_html
from .folders import FORMAT_VERSION, page_name, report_folder, report_page, write_page
from .tables import Row, shared_words, write_csv
from .wording import evidence
from .writer_baseline import comparison_row

CLASS_PAGE, CLASS_TABLE, STUDENTS_FOLDER = "class.html", "class.csv", "students"


def check_report_folder(folder: Path) -> None:
    """Reports go into a folder that is new, empty, or holds earlier ones that no one has changed."""
    report_folder(folder, CLASS_PAGE, CLASS_TABLE, STUDENTS_FOLDER).check()


def write_reports(results: ClassResults, folder: Path) -> None:
    """Write the pages and the CSV file for a class's `results` into `folder`, in place of any earlier reports.

    The earlier ones stay until all the new ones are written, and also if no submission could be read.
    A file that LUSR did not write, or that someone has changed, is never replaced or deleted.
    """
    check_report_folder(folder)
    if all(entry.document.reason for entry in results.entries):
        raise InputError("No submission could be read, so no report was written.")
    with report_folder(folder, CLASS_PAGE, CLASS_TABLE, STUDENTS_FOLDER).writing() as new:
        _write_files(results, new)


def write_report_zip(results: ClassResults, path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        _write_files(results, Path(folder))
        shutil.make_archive(str(path.with_suffix("")), "zip", folder)


def _write_files(results: ClassResults, folder: Path) -> None:
    (folder / STUDENTS_FOLDER).mkdir()
    write_page(folder / CLASS_PAGE, class_page(results))
    write_class_table(results, folder / CLASS_TABLE)
    for entries in results.students.values():
        write_page(folder / STUDENTS_FOLDER / student_file_name(entries[0]), student_page(results, entries))


def write_student_page(results: ClassResults, student: int, path: Path, shown: Examination | None = None) -> None:
    write_page(path, student_page(results, results.students[student], shown))


def write_class_table(results: ClassResults, path: Path) -> None:
    revisions: Row = {"Model": results.judged_by.weights_hash, "Calibration": results.judged_by.hash}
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
            "Student id": _gradebook_id(entry),
            "Assignment": results.assignment,
            "Shared words": shared_words(entry.overlap),
        }
        for row, entry in zip(class_rows(results.entries), results.entries, strict=True)
    ]
    write_csv(rows, path)


def student_file_name(entry: Entry) -> str:
    return page_name(entry.name, entry.student, "student")


def student_page(results: ClassResults, entries: Sequence[Entry], shown: Examination | None = None) -> str:
    """`shown` is one of the entries as the app showed it, with the findings that came later."""
    examinations = [
        shown if shown and shown.document.document == entry.document else entry.labelled for entry in entries
    ]
    return page_for_a_student(examinations, results.mask, entries[0].name, results.assignment, results.date)


def page_for_a_student(
    examinations: Sequence[Examination],
    mask: NameMask,
    name: str,
    assignment: str | None,
    date: datetime.date,
    notes: str = "",
) -> str:
    """It names no classmate, so that the student can be given it. `mask` is the whole class's."""
    mask = mask.for_the_writer([each.document.document for each in examinations], [name])
    parts = [
        {"sha256": each.document.document.sha256, "essay": examination_html(masked(each, mask), for_the_writer=True)}
        for each in examinations
    ]
    assignment, notes = masked((assignment, notes), mask)
    rate = next(filter(None, (each.detection and each.detection.false_alarm_rate for each in examinations)), None)
    about = {"date": date, "rate": rate, "calibration": examinations[0].calibration, "assignment": assignment}
    return report_page("document_report.html", name, in_a_class=True, parts=parts, notes=notes, **about)


def class_page(results: ClassResults) -> str:
    entries = flags_first(results)
    return report_page(
        "class_report.html",
        "Class report",
        in_a_class=True,
        assignment=results.assignment,
        date=results.date,
        rate=results.false_alarm_rate,
        calibration=results.judged_by,
        results=results,
        overview=overview_html(results),
        repeated=class_pairs_html(results) + repeated_html(results),
        rows=zip(entries, class_rows(entries), map(student_file_name, entries), strict=True),
    )


def _gradebook_id(entry: Entry) -> str | None:
    """Not the folder or the row that stands in for an id where a download has none."""
    given = entry.document.author_id
    return None if not given or "/" in given or given.startswith("row ") else given
