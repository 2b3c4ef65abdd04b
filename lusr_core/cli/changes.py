import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError
from ..storage import OutputFolder
from ..storage.ownership import opens_with
from .options import AsJson, AuthorColumn, CalibrationFile, Device, Inputs, Model, TextColumn
from .output import print_results, warn, with_progress

if TYPE_CHECKING:
    from ..changes.results import StyleChanges
    from ..documents import Document

_FOLDER_FIELD = "solution folder"
_SOLUTION = rb'\{"changes": \[[01, ]*(\]\}\s*)?\Z'


def changes(
    inputs: Inputs,
    as_json: AsJson = False,
    pan: Annotated[
        bool, typer.Option("--pan", help="Read one sentence a line, and use PAN's operating point.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(help="With --pan, a folder for the solution-problem-N.json files.")
    ] = None,
    false_alarm_rate: Annotated[
        float | None, typer.Option(help="The share of one-author documents that may get a boundary.")
    ] = None,
    text_column: TextColumn = None,
    model: Model = None,
    calibration: CalibrationFile = None,
    device: Device = None,
    author_column: AuthorColumn = None,
) -> None:
    """Mark the sentences between which the style changes."""
    if out and not pan:
        raise InputError("--out writes PAN's solution files, so it needs --pan.")

    from ..changes.detector import StyleChangeDetector
    from ..documents import read_documents
    from ..report.tables import change_rows

    documents = read_documents(inputs, text_column=text_column, author_column=author_column)
    documents = _pan_documents(inputs, text_column) if pan else documents
    if out:
        documents = iter(problems := list(documents))
        names = [_solution_name(problem) for problem in problems]
        output = OutputFolder(out, names, lambda path: opens_with(path, _SOLUTION))
        output.check()
    detector = StyleChangeDetector.from_pretrained(model, calibration=calibration, device=device)
    results = detector.detect_many(documents, pan=pan, false_alarm_rate=false_alarm_rate)
    if out:
        results = _with_solutions(results, output)
    print_results(with_progress(results, "Reading"), as_json, change_rows)


def _pan_documents(inputs: list[str], text_column: str | None) -> Iterator["Document"]:
    """Of a folder in PAN's layout, the problems alone and not the truth files."""
    from ..datasets.pan import problem_files
    from ..documents import read_documents

    for given in inputs:
        problems = problem_files(Path(given)) if Path(given).is_dir() else []
        for file in problems:
            below = {_FOLDER_FIELD: file.parent.relative_to(given)}
            yield from (replace(document, fields=below) for document in read_documents(file))
        if not problems:
            yield from read_documents(given, text_column=text_column)


def _solution_name(problem: "Document") -> str:
    name = re.sub(r"[^\w.-]", "_", Path(str(problem.id)).name.removesuffix(".txt"), flags=re.ASCII)[:100]
    below = problem.fields.get(_FOLDER_FIELD)
    return Path(below if isinstance(below, Path) else "", f"solution-{name}.json").as_posix()


def _with_solutions(results: Iterator["StyleChanges"], output: OutputFolder) -> Iterator["StyleChanges"]:
    solutions: dict[str, str] = {}
    for result, name in zip(results, output.parts, strict=True):
        if name in solutions:
            warn(f"No solution for {result.id}: an earlier problem has that name. Give each level its own --out.")
        elif result.sentences:
            solutions[name] = json.dumps({"changes": result.changes}) + "\n"
        yield result
    if solutions:
        with output.writing() as new:
            for name, solution in solutions.items():
                (new / name).parent.mkdir(parents=True, exist_ok=True)
                (new / name).write_text(solution, encoding="utf-8")
    warn(f"Wrote {len(solutions)} solutions in {output.path}")
