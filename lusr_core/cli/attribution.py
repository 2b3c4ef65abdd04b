from typing import Annotated

import typer

from .options import INPUT_HELP, AsJson, AuthorColumn, Device, Inputs, Prompt, TextColumn, read_prompt
from .output import print_json, print_results, print_table, share_bar, warn, with_progress


def family(
    inputs: Inputs,
    as_json: AsJson = False,
    prompt: Prompt = None,
    text_column: TextColumn = None,
    author_column: AuthorColumn = None,
    device: Device = None,
) -> None:
    """Say which family of language models each text is nearest. It needs no known texts, and is often wrong."""
    from ..documents import read_documents
    from ..examine import Examiner
    from ..report.attribution import family_accuracy, family_rows

    examiner = Examiner(device=device)
    documents = read_documents(inputs, text_column=text_column, author_column=author_column)
    found = examiner.nearest_families(documents, prompt=read_prompt(prompt))
    print_results(with_progress(found, "Comparing"), as_json, family_rows)
    warn(family_accuracy(examiner.family_prototypes.record))


def verify(
    first: Annotated[str, typer.Argument(help=f"One writer's texts. {INPUT_HELP}")],
    second: Annotated[str, typer.Argument(help="The texts to compare them with, also by one writer.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")] = False,
    text_column: TextColumn = None,
    device: Device = None,
) -> None:
    """Say how strongly the style of two texts, or two sets of texts, supports one author or two."""
    from ..documents import read_documents
    from ..examine import Examiner
    from ..report.attribution import habit_rows, same_author_lines

    examiner = Examiner(device=device)
    with share_bar("Comparing"):
        sides = (read_documents(side, text_column=text_column) for side in (first, second))
        result = examiner.same_author(next(sides), next(sides))
    if as_json:
        print_json(result.to_dict())
        return
    print(*same_author_lines(result, examiner.same_author_calibration), sep="\n", end="\n\n")
    print_table(habit_rows(result))
    for warning in result.warnings:
        warn(warning)
