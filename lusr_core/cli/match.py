from dataclasses import asdict
from functools import partial
from pathlib import Path
from statistics import mode
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError
from ..match.results import Match
from .known_texts import SupportPaths, paths_by_name, read_earlier, support_set
from .options import INPUT_HELP, AsJson, AuthorColumn, Device, Model, TextColumn
from .output import print_json, print_results, print_table, share_bar, warn, with_progress

if TYPE_CHECKING:
    from ..examination import Examination
    from ..examine import Examiner


def match(
    support: SupportPaths = None,
    inputs: Annotated[list[str] | None, typer.Argument(metavar="INPUT...", help=INPUT_HELP)] = None,
    as_json: AsJson = False,
    save_support: Annotated[Path | None, typer.Option(help="Save each support set in this folder.")] = None,
    text_column: TextColumn = None,
    model: Model = None,
    device: Device = None,
    writer: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="This set is the writer's own work: say if each text is unusually far from it."
        ),
    ] = None,
    earlier: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH", help="The same for a class: its earlier downloads, paired by student. Repeatable."
        ),
    ] = None,
    author_column: AuthorColumn = None,
) -> None:
    """Say which set of known texts each text most resembles, or whether it is unlike its writer's earlier work."""
    if not support and not earlier:
        raise InputError("Give known texts with --support NAME=PATH, or a class's earlier work with --earlier PATH.")
    if writer and earlier:
        raise InputError("--writer is for one writer, and --earlier for a class. Give one of them.")
    if not inputs and (writer or earlier):
        raise InputError("Give at least one INPUT to compare with the earlier work.")
    if not inputs and not save_support:
        raise InputError("Give at least one INPUT to compare, or --save-support to only save the sets.")
    named = paths_by_name(support or [])
    if writer and writer.strip() not in named:
        raise InputError(f"--writer takes the name of a --support set: {', '.join(named)}.")
    if not named and (model or save_support):
        raise InputError("--model and --save-support are for --support sets, and none was given.")

    from ..documents import Document, read_documents
    from ..documents.roster import with_classroom_names
    from ..examine import Examiner
    from ..match.detector import ENCODER_NOTICE
    from ..match.support import SupportSet
    from ..report.tables import match_rows

    if save_support:
        for name in named:
            SupportSet.output(save_support / SupportSet.model_construct(name=name).file_name).check()
    examiner = Examiner(style_model=model, device=device)
    if inputs and named and examiner.matcher.reference:
        warn(ENCODER_NOTICE)
    sets = [support_set(examiner.matcher, name, paths, text_column) for name, paths in named.items()]
    if save_support:
        for each in sets:
            each.save(save_support / each.file_name)
            warn(f"Saved '{each.name}' ({len(each.texts)} texts) as {save_support / each.file_name}")
    documents = read_documents(inputs or [], text_column=text_column, author_column=author_column)
    examine = partial(examiner.examine_many, detect=False, changes=False, support=sets or None)
    if not (writer or earlier):
        matches = (found.match for found in examine(documents) if found.match)
        print_results(with_progress(matches, "Matching"), as_json, match_rows)
        return

    new = with_classroom_names(list(with_progress(documents, "Reading")))
    if writer:
        known = [Document(text.id, text.text) for text in sets[list(named).index(writer.strip())].texts]
        examinations = examine(new, known=known)
    else:
        work = read_earlier(earlier or [], text_column, author_column)
        with share_bar("Comparing"):
            examinations = examine(new, earlier=work)
    _print_comparisons(list(with_progress(examinations, "Comparing", len(new))), examiner, as_json)


def _print_comparisons(examinations: list["Examination"], examiner: "Examiner", as_json: bool) -> None:
    from ..report.tables import Row, match_rows
    from ..report.writer_baseline import CAUTION, comparison_row, error_rates

    compared = [(found.document, found.match, found.baseline) for found in examinations if found.baseline]
    if as_json:
        for document, matched, comparison in compared:
            result = matched or Match(
                id=document.id, author=document.author, reason=comparison.reason, warnings=document.warnings
            )
            print_json(result.to_dict() | {"baseline": asdict(comparison)})
    else:
        names: list[Row] = [{"Document": document.id, "Author": document.author} for document, *_ in compared]
        rows = match_rows([matched for _, matched, _ in compared if matched]) or names
        print_table([row | comparison_row(comparison) for row, (*_, comparison) in zip(rows, compared, strict=True)])
    if counts := [len(comparison.known) for *_, comparison in compared if not comparison.reason]:
        warn(f"{error_rates(examiner.writer_baseline.calibration, mode(counts))} {CAUTION}")
