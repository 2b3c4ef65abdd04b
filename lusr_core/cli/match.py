from dataclasses import asdict
from pathlib import Path
from statistics import mode
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError
from ..match.results import Match
from .options import INPUT_HELP, AsJson, Device, Model, TextColumn
from .output import print_json, print_results, print_table, share_bar, warn, with_progress

if TYPE_CHECKING:
    from ..documents import Document
    from ..match.detector import FewShotDetector
    from ..match.support import SupportSet
    from ..writers.baseline import Comparison, WriterBaseline


def match(
    support: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=PATH", help="Known texts, or a saved set. Repeat it for more sets or more paths."),
    ] = None,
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
    named = _paths_by_name(support or [])
    if writer and writer.strip() not in named:
        raise InputError(f"--writer takes the name of a --support set: {', '.join(named)}.")
    if not named and (model or save_support):
        raise InputError("--model and --save-support are for --support sets, and none was given.")

    from ..documents import read_documents
    from ..match.detector import ENCODER_NOTICE, FewShotDetector
    from ..report.tables import match_rows

    detector = FewShotDetector.from_pretrained(model, device=device)
    if inputs and named and detector.reference:
        warn(ENCODER_NOTICE)
    sets = [_support_set(detector, name, paths, text_column) for name, paths in named.items()]
    if save_support:
        for each in sets:
            each.save(save_support / each.file_name)
            warn(f"Saved '{each.name}' ({len(each.texts)} texts) as {save_support / each.file_name}")
    documents = read_documents(inputs or [], text_column=text_column)
    if not (writer or earlier):
        print_results(with_progress(detector.match_many(documents, sets), "Matching"), as_json, match_rows)
        return

    from ..documents import Document
    from ..documents.submissions import with_classroom_names
    from ..writers.baseline import WriterBaseline

    # The baseline is calibrated for the shipped style weights, whichever model matches the sets.
    baseline = WriterBaseline.from_pretrained(encoder=None if model else detector.encoder, device=device)
    new = with_classroom_names(list(with_progress(documents, "Reading")))
    if writer:
        known = [Document(each.id, each.text) for each in sets[list(named).index(writer.strip())].texts]
        comparisons = list(with_progress(baseline.compare_many(new, known), "Comparing", len(new)))
    else:
        comparisons = _compare_class(baseline, new, earlier or [], text_column)
    matches = list(with_progress(detector.match_many(new, sets), "Matching")) if sets else None
    _print_comparisons(new, matches, comparisons, as_json)
    _warn_of_errors(baseline, comparisons)


def _compare_class(
    baseline: "WriterBaseline", new: list["Document"], paths: list[Path], text_column: str | None
) -> list["Comparison"]:
    from ..classroom.earlier_work import EarlierWork
    from ..classroom.shared_text import class_repetition
    from ..documents import read_documents

    known = list(with_progress(read_documents(paths, text_column=text_column), "Reading earlier work"))
    work = EarlierWork(baseline, known)
    for each in (each for each in known if each.reason):
        warn(f"Left out of the earlier work: {each.id}. {each.reason}")
    with share_bar("Comparing") as on_share:
        return work.compare(new, repeated=class_repetition(new, None).template, on_share=on_share)


def _print_comparisons(
    new: list["Document"], matches: list[Match] | None, comparisons: list["Comparison"], as_json: bool
) -> None:
    from ..report.tables import match_rows
    from ..report.writer_baseline import comparison_row

    if matches:
        rows = match_rows(matches)
    else:
        rows = [{"Document": each.id, "Author": each.author} for each in new]
        matches = [
            Match(id=each.id, author=each.author, reason=own.reason) for each, own in zip(new, comparisons, strict=True)
        ]
    if as_json:
        for result, comparison in zip(matches, comparisons, strict=True):
            print_json(result.to_dict() | {"baseline": asdict(comparison)})
    else:
        print_table([row | comparison_row(comparison) for row, comparison in zip(rows, comparisons, strict=True)])


def _warn_of_errors(baseline: "WriterBaseline", comparisons: list["Comparison"]) -> None:
    from ..report.writer_baseline import CAUTION, error_rates

    if counts := [len(each.known) for each in comparisons if not each.reason]:
        warn(f"{error_rates(baseline.calibration, mode(counts))} {CAUTION}")


def _paths_by_name(arguments: list[str]) -> dict[str, list[Path]]:
    named: dict[str, list[Path]] = {}
    for argument in arguments:
        name, _, path = argument.partition("=")
        if not name.strip() or not path:
            raise InputError(f"--support takes NAME=PATH, such as chatbot=known/, not {argument!r}.")
        named.setdefault(name.strip(), []).append(Path(path).expanduser())
    return named


def _support_set(detector: "FewShotDetector", name: str, paths: list[Path], text_column: str | None) -> "SupportSet":
    from ..documents import read_documents
    from ..match.support import SupportSet, is_support_file

    saved = [SupportSet.load(path) for path in paths if is_support_file(path)]
    texts = read_documents([path for path in paths if not is_support_file(path)], text_column=text_column)
    return detector.build_support(
        name,
        with_progress(texts, "Reading known texts"),
        saved=saved,
        on_skip=lambda document: warn(f"Left out of '{name}': {document.id}. {document.reason}"),
    )
