from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from .known_texts import Earlier, SupportPaths, paths_by_name, read_earlier, support_set
from .options import (
    AsJson,
    AuthorColumn,
    CalibrationFile,
    Device,
    FalseAlarmRate,
    Inputs,
    Model,
    Prompt,
    TextColumn,
    check_outside,
    read_prompt,
)
from .output import print_json_rows, print_table, share_bar, warn, with_progress


def examine(
    inputs: Inputs,
    as_json: AsJson = False,
    earlier: Earlier = None,
    support: SupportPaths = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Write a page for each document, an index and a CSV here.")
    ] = None,
    title: Annotated[str | None, typer.Option(help="With --report: the title of the reports.")] = None,
    notes: Annotated[
        str | None, typer.Option(metavar="TEXT|FILE", help="With --report: the examiner's notes, for every page.")
    ] = None,
    false_alarm_rate: FalseAlarmRate = None,
    prompt: Prompt = None,
    text_column: TextColumn = None,
    author_column: AuthorColumn = None,
    model: Model = None,
    calibration: CalibrationFile = None,
    device: Device = None,
) -> None:
    """Report everything that is known about each document: verdict, style changes, shared passages and more."""
    if not report and (title or notes):
        raise InputError("--title and --notes need --report FOLDER.")
    named, assignment, remarks = paths_by_name(support or []), read_prompt(prompt), read_prompt(notes)

    from ..documents.roster import with_classroom_names
    from ..examination import with_overlaps, with_row_names
    from ..examine import Examiner
    from ..jobs.source import Corpus
    from ..report.document_files import INDEX_PAGE, document_folder, write_document_reports
    from ..report.examination import examination_rows
    from ..report.policy import advice
    from ..report.wording import batch_summary

    if report:
        document_folder(report).check()
        check_outside(report, inputs)
    examiner = Examiner(model, calibration=calibration, device=device)
    corpus = Corpus(inputs, text_column, author_column=author_column)
    documents = list(with_progress(corpus.documents(), "Reading"))
    work = read_earlier(earlier or [], text_column, author_column)
    if work:
        documents, work = with_classroom_names(documents), with_classroom_names(work)
    # Earlier work that names no one is one writer's, whom an analyst compares every document with.
    is_a_class = any(document.author for document in work)
    examined = examiner.examine_many(
        documents,
        support=[support_set(examiner.matcher, name, paths, text_column) for name, paths in named.items()] or None,
        earlier=work if is_a_class else None,
        known=work if work and not is_a_class else None,
        prompt=assignment,
        false_alarm_rate=false_alarm_rate,
    )
    found = list(with_progress(examined, "Examining", len(documents)))
    with share_bar("Looking for shared passages"):
        found = with_overlaps(found)
    if as_json:
        print_json_rows(examination.to_dict() for examination in found)
    else:
        print_table(examination_rows(with_row_names(found)))
        results = [examination.detection for examination in found if examination.detection]
        flags = [advice(result.verdict) for result in results if result.verdict.is_flag]
        for line in [batch_summary(results)] * (len(results) > 1) + flags[:1]:
            warn(line)
    if report:
        write_document_reports(found, report, title, remarks or "")
        warn(f"Wrote the reports. Start at {report / INDEX_PAGE}")
