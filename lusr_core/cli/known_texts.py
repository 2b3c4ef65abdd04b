"""The options that give known texts: support sets, and earlier work."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError
from .output import warn, with_progress

if TYPE_CHECKING:
    from ..documents import Document
    from ..match.detector import FewShotDetector
    from ..match.support import SupportSet

SupportPaths = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=PATH", help="Known texts, or a saved set. Repeat it for more sets or more paths."),
]
Earlier = Annotated[
    list[Path] | None,
    typer.Option(metavar="PATH", help="Earlier work, to compare each text with its writer's own style. Repeatable."),
]


def read_earlier(paths: list[Path], text_column: str | None, author_column: str | None) -> list["Document"]:
    from ..documents import read_documents

    documents = read_documents(paths, text_column=text_column, author_column=author_column)
    work = list(with_progress(documents, "Reading earlier work"))
    for document in work:
        if document.reason:
            warn(f"Left out of the earlier work: {document.id}. {document.reason}")
    return work


def paths_by_name(arguments: list[str]) -> dict[str, list[Path]]:
    named: dict[str, list[Path]] = {}
    for argument in arguments:
        name, _, path = argument.partition("=")
        if not name.strip() or not path:
            raise InputError(f"--support takes NAME=PATH, such as chatbot=known/, not {argument!r}.")
        named.setdefault(name.strip(), []).append(Path(path).expanduser())
    return named


def support_set(detector: "FewShotDetector", name: str, paths: list[Path], text_column: str | None) -> "SupportSet":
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
