from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from .options import CalibrationFile, Device, FalseAlarmRate, Model, Prompt, read_prompt
from .output import print_json, print_table, share_bar, warn

_VERSIONS_HELP = "The drafts, oldest first, and then the final text. A Word file with tracked changes can stand alone."


def drafts(
    versions: Annotated[list[str], typer.Argument(metavar="FIRST [NEXT...] FINAL", help=_VERSIONS_HELP)],
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")] = False,
    report: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Write a report with the versions side by side here.")
    ] = None,
    false_alarm_rate: FalseAlarmRate = None,
    prompt: Prompt = None,
    model: Model = None,
    calibration: CalibrationFile = None,
    device: Device = None,
) -> None:
    """Say which sentences of a text were kept from its drafts, reworded or added, and how each part reads."""
    from ..documents import read_documents
    from ..examine import Examiner
    from ..report.document_files import INDEX_PAGE, document_folder, write_document_reports
    from ..report.drafts import draft_rows

    if report:
        document_folder(report).check()
    documents = []
    for version in versions:
        documents += (found := list(read_documents(version)))
        if len(found) != 1:
            raise InputError(f"{version} holds {len(found)} documents. Give each version by itself, oldest first.")
    examiner = Examiner(model, calibration=calibration, device=device)
    with share_bar("Comparing"):
        examined = examiner.examine_drafts(documents, prompt=read_prompt(prompt), false_alarm_rate=false_alarm_rate)
    comparison = examined.drafts
    assert comparison
    if as_json:
        print_json(comparison.to_dict())
    else:
        print(comparison.summary, end="\n\n")
        print_table(draft_rows(comparison))
        for warning in comparison.warnings:
            warn(warning)
    if report:
        write_document_reports([examined], report)
        warn(f"Wrote the report. Start at {report / INDEX_PAGE}")
