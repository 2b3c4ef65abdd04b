"""Authorship verification (LUSR paper, section 7): the cosine between an unknown text and the mean of known ones."""

import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from lusr_core.datasets.rows import corpus_files, first_line, grouped, json_lines, read_rows, validated
from lusr_core.errors import InputError
from lusr_core.records.benchmark import Figures
from lusr_core.records.metrics import auroc, auroc_estimate, bootstrap_mean, unit_rows

from ...baselines.embedders import Embedder
from ...baselines.interface import Scorer
from ...data.authors import Problem, read_authors
from .selection import Selection
from .trial import embed

_KNOWN_TEXTS = 3
_UNKNOWN_TEXTS = 8


class Verification:
    def __init__(self, selection: Selection) -> None:
        files = [file for path in selection.corpus for file in corpus_files(path) if "truth" not in file.name]
        self.sets = {}
        for name, problems in grouped(
            (problem for file in files for problem in _read(file)), lambda row: row.source
        ).items():
            drawn = random.Random(name).sample(problems, min(len(problems), selection.limit or len(problems)))
            cut = [
                problem.model_copy(
                    update={"known": list(map(selection.cut, problem.known)), "unknown": selection.cut(problem.unknown)}
                )
                for problem in drawn
            ]
            if len({problem.same for problem in cut}) < 2:
                raise InputError(f"{name} needs problems with the same author and problems with different ones.")
            self.sets[name] = cut
        if not self.sets:
            raise InputError("The corpus has no verification problems.")
        counts = ", ".join(f"{name} {len(problems):,}" for name, problems in self.sets.items())
        self.description = f"Problems: {counts}. {selection.describe('problems a set')}"

    def measure(self, model: Scorer | Embedder) -> Figures:
        texts = [
            text
            for problems in self.sets.values()
            for problem in problems
            for text in (*problem.known, problem.unknown)
        ]
        vectors = dict(zip(texts, embed(model, texts), strict=True))
        sides = {}
        for name, problems in self.sets.items():
            known = unit_rows(
                np.stack([np.mean([vectors[text] for text in problem.known], axis=0) for problem in problems])
            )
            cosines = (known * np.stack([vectors[problem.unknown] for problem in problems])).sum(axis=1)
            same = np.array([problem.same for problem in problems])
            sides[name] = (cosines[~same], cosines[same])
        figures = {name: auroc_estimate(different.tolist(), same.tolist()) for name, (different, same) in sides.items()}
        mean = bootstrap_mean(list(sides.values()), lambda different, same: auroc(different.tolist(), same.tolist()))
        return {"AUROC": figures | {"Mean": mean}}


def _read(file: Path) -> list[Problem]:
    columns = first_line(file).keys()
    if "pair" in columns:
        return list(_pan_problems(file))
    return list(_author_problems(file)) if columns & {"author", "syms"} else read_rows([file], Problem)


def _pan_problems(file: Path) -> Iterator[Problem]:
    """PAN 2020 and 2021 keep the answers in a second file."""
    stem = file.name.partition(".")[0]
    truths = [*file.parent.glob(f"{stem}-truth.jsonl*"), *file.parent.glob("truth.jsonl*")]
    if not truths:
        raise InputError(f"{file} has no answers beside it: expected {stem}-truth.jsonl or truth.jsonl.")
    answers = {line.get("id"): line.get("same") for _, line in json_lines(truths[0])}
    for number, line in json_lines(file):
        pair = line.get("pair")
        if not isinstance(pair, list) or len(pair) != 2:
            raise InputError(f"{file}, line {number}: `pair` must hold two texts.")
        fields = {"known": pair[:1], "unknown": pair[1], "same": answers.get(line.get("id"))}
        yield validated(Problem, fields | {"source": file.parent.name if stem == "pairs" else stem}, file, number)


def _author_problems(file: Path) -> Iterator[Problem]:
    """From the validation authors: each one's known texts against their other texts, and as many by other people."""
    generator = random.Random(0)
    authors = grouped((row for row in read_authors([file], "validation") if row.text.strip()), lambda row: row.author)
    for author, rows in authors.items() if len(authors) > 1 else []:
        texts = list(dict.fromkeys(row.text for row in rows))
        generator.shuffle(texts)
        known = texts[: min(_KNOWN_TEXTS, len(texts) - 1)]
        for own in texts[len(known) :][:_UNKNOWN_TEXTS] if known else []:
            other = next(name for name in generator.sample(list(authors), 2) if name != author)
            yield Problem(source=rows[0].source, known=known, unknown=own, same=True)
            yield Problem(source=rows[0].source, known=known, unknown=generator.choice(authors[other]).text, same=False)
