"""Reports outside a class, in neutral words: a page for each document, an index, and a CSV."""

import datetime
from collections.abc import Sequence
from pathlib import Path

from ..documents.row_names import named
from ..errors import InputError
from ..examination import Examination, with_row_names
from ..storage import OutputFolder
from ..text.printable import printable
from .examination import examination_html, examination_rows
from .folders import FORMAT_VERSION, page_name, report_folder, report_page, write_page
from .overlaps import pairs_html, shared_pairs
from .tables import Row, judged_by_row, write_csv
from .wording import batch_summary

INDEX_PAGE, INDEX_TABLE, DOCUMENTS_FOLDER = "index.html", "documents.csv", "documents"


def document_folder(folder: Path) -> OutputFolder:
    return report_folder(folder, INDEX_PAGE, INDEX_TABLE, DOCUMENTS_FOLDER)


def write_document_reports(
    examinations: Sequence[Examination], folder: Path, title: str | None = None, notes: str = ""
) -> None:
    """Write a report of the `examinations` into `folder`, in place of any earlier one.

    Every page gets the `title` and the examiner's `notes`.
    """
    output = document_folder(folder)
    output.check()
    if all(examination.document.document.reason for examination in examinations):
        raise InputError("No document could be read, so no report was written.")
    examinations = with_row_names(examinations)
    names = [document_file_name(examination, number) for number, examination in enumerate(examinations, start=1)]
    with output.writing() as new:
        (new / DOCUMENTS_FOLDER).mkdir()
        for examination, name in zip(examinations, names, strict=True):
            write_page(new / DOCUMENTS_FOLDER / name, document_page(examination, title, notes))
        write_page(new / INDEX_PAGE, _index_page(examinations, names, title, notes))
        write_csv(_table(examinations, names), new / INDEX_TABLE)


def document_file_name(examination: Examination, number: int = 1) -> str:
    """Without a file's suffix, but with a row's id, so that two rows of one table get two names."""
    document = named(examination.document.document)
    path = Path(printable(str(document.id)))
    return page_name(path.stem if document.file in (None, document.id) else path.name, number, "document")


def document_page(examination: Examination, title: str | None = None, notes: str = "") -> str:
    part = {"sha256": examination.document.document.sha256, "essay": examination_html(examination)}
    heading = (title or "").strip() or str(named(examination.document.document).id)
    return _page("document_report.html", [examination], heading, notes=notes, parts=[part])


def _index_page(examinations: Sequence[Examination], names: list[str], title: str | None, notes: str) -> str:
    return _page(
        "documents_report.html",
        examinations,
        (title or "").strip() or "Examined documents",
        notes=notes,
        summary=batch_summary([each.detection for each in examinations if each.detection]),
        rows=examination_rows(examinations),
        pages=[f"{DOCUMENTS_FOLDER}/{name}" for name in names],
        pairs=pairs_html(shared_pairs([each.overlap for each in examinations if each.overlap])),
    )


def _table(examinations: Sequence[Examination], names: list[str]) -> list[Row]:
    today = datetime.date.today().isoformat()
    return [
        {"Format version": FORMAT_VERSION, **row, **judged_by_row(examination.detection, examination.calibration)}
        | {"Report": name, "SHA-256": examination.document.document.sha256, "Date": today}
        for examination, row, name in zip(examinations, examination_rows(examinations), names, strict=True)
    ]


def _page(template: str, examinations: Sequence[Examination], title: str, **values: object) -> str:
    rates = (each.detection.false_alarm_rate for each in examinations if each.detection)
    about = {"date": datetime.date.today(), "rate": next(filter(None, rates), None)}
    return report_page(
        template, title, calibration=examinations[0].calibration, in_a_class=False, assignment=None, **about, **values
    )
