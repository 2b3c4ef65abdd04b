from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError
from .options import INPUT_HELP, AsJson, Device, Model, TextColumn
from .output import print_results, warn, with_progress

if TYPE_CHECKING:
    from ..detectors.few_shot import FewShotDetector
    from ..detectors.support import SupportSet


def match(
    support: Annotated[
        list[str],
        typer.Option(metavar="NAME=PATH", help="Known texts, or a saved set. Repeat it for more sets or more paths."),
    ],
    inputs: Annotated[list[str] | None, typer.Argument(metavar="INPUT...", help=INPUT_HELP)] = None,
    as_json: AsJson = False,
    save_support: Annotated[Path | None, typer.Option(help="Save each support set in this folder.")] = None,
    text_column: TextColumn = None,
    model: Model = None,
    device: Device = None,
) -> None:
    """Say which set of known texts each text most resembles."""
    if not inputs and not save_support:
        raise InputError("Give at least one INPUT to compare, or --save-support to only save the sets.")
    named = _paths_by_name(support)

    from ..detectors.few_shot import ENCODER_NOTICE, FewShotDetector
    from ..documents import read_documents
    from ..report.tables import match_rows

    detector = FewShotDetector.from_pretrained(model, device=device)
    if inputs and detector.reference:
        warn(ENCODER_NOTICE)
    sets = [_support_set(detector, name, paths, text_column) for name, paths in named.items()]
    if save_support:
        for each in sets:
            each.save(save_support / each.file_name)
            warn(f"Saved '{each.name}' ({len(each.texts)} texts) as {save_support / each.file_name}")
    results = detector.match_many(read_documents(inputs or [], text_column=text_column), sets)
    print_results(with_progress(results, "Matching"), as_json, match_rows)


def _paths_by_name(arguments: list[str]) -> dict[str, list[Path]]:
    named: dict[str, list[Path]] = {}
    for argument in arguments:
        name, _, path = argument.partition("=")
        if not name.strip() or not path:
            raise InputError(f"--support takes NAME=PATH, such as chatbot=known/, not {argument!r}.")
        named.setdefault(name.strip(), []).append(Path(path).expanduser())
    return named


def _support_set(detector: "FewShotDetector", name: str, paths: list[Path], text_column: str | None) -> "SupportSet":
    from ..detectors.support import SupportSet, is_support_file
    from ..documents import read_documents

    saved = [SupportSet.load(path) for path in paths if is_support_file(path)]
    texts = read_documents([path for path in paths if not is_support_file(path)], text_column=text_column)
    return detector.build_support(
        name,
        with_progress(texts, "Reading known texts"),
        saved=saved,
        on_skip=lambda document: warn(f"Left out of '{name}': {document.id}. {document.reason}"),
    )
