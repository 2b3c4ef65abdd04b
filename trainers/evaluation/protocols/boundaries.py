"""Style change in prose, at the calibrated threshold: false boundaries, and changes found."""

import random
from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path

from lusr_core.changes.results import StyleChanges
from lusr_core.datasets.corpus import LabelledText, read_corpus, sample_corpus
from lusr_core.datasets.rows import corpus_files, first_line, grouped, read_rows
from lusr_core.datasets.splices import SHORTEST_PART, MixedText, same_prompt, splice
from lusr_core.errors import InputError
from lusr_core.prepared import PreparedDocument
from lusr_core.progress import steps
from lusr_core.records.benchmark import Figures
from lusr_core.records.metrics import rate_estimate
from lusr_core.text.normalise import normalise
from lusr_core.text.windows import count_words

from .selection import Selection
from .solvers import ContextSolver, Solver

FALSE_ALARMS, FOUND = "One-author texts with a boundary, %", "Changes found, %"

_LENGTHS = {"Under 20 sentences": 20, "20 to 39 sentences": 40, "40 sentences or more": float("inf")}
_JOIN_BETWEEN = (0.3, 0.7)


@dataclass(frozen=True)
class Case:
    source: str
    text: str
    words_before_change: int | None = None
    """None for a text by one author."""


class Boundaries:
    def __init__(self, selection: Selection) -> None:
        self.cases: list[Case] = []
        for file in (file for path in selection.corpus for file in corpus_files(path)):
            is_mixed = "labels" in first_line(file)
            self.cases += (_mixed_cases if is_mixed else _labelled_cases)(file, selection.limit)
        honest = sum(case.words_before_change is None for case in self.cases)
        if not self.cases:
            raise InputError("The corpus has no human texts, and no documents with one change of label.")
        subset = f" A seeded subset of at most {selection.limit} of each kind a source." if selection.limit else ""
        self.description = f"{honest:,} texts by one person, and {len(self.cases) - honest:,} with one change.{subset}"

    def measure(self, model: Solver) -> Figures:
        if not isinstance(model, ContextSolver):
            raise InputError("This protocol needs a calibrated model: --detector changes[:FOLDER].")
        outcomes: dict[str, dict[str, list[bool]]] = {FALSE_ALARMS: defaultdict(list), FOUND: defaultdict(list)}
        by_length: dict[str, list[bool]] = {name: [] for name in _LENGTHS}
        results = model.detector.detect_many(case.text for case in self.cases)
        for case, result in zip(self.cases, steps(results, len(self.cases)), strict=True):
            if case.words_before_change is not None:
                outcomes[FOUND][case.source].append(is_found(result, case.words_before_change))
            elif not result.reason:
                length = next(name for name, under in _LENGTHS.items() if len(result.sentences) < under)
                for tally in (outcomes[FALSE_ALARMS][case.source], by_length[length]):
                    tally.append(bool(result.boundaries))
        outcomes[FALSE_ALARMS] |= by_length
        figures = {
            table: {column: rate_estimate(sum(hits), len(hits)) for column, hits in columns.items() if hits}
            for table, columns in outcomes.items()
        }
        return {table: columns for table, columns in figures.items() if columns}


def is_found(result: StyleChanges, words_before_change: int) -> bool:
    """A boundary lies within one sentence of the gap nearest the change, and there is at most one other."""
    if not 1 <= len(result.boundaries) <= 2:
        return False
    true = nearest_gap(result, words_before_change)
    return any(abs(boundary - true) <= 1 for boundary in result.boundaries)


def nearest_gap(result: StyleChanges, words_before: int) -> int:
    """How many of the result's sentences come before the gap that is nearest a place in its text."""
    words = list(accumulate(count_words(result.text[start:end]) for start, end in result.sentences[:-1]))
    return 1 + min(range(len(words)), key=lambda gap: abs(words[gap] - words_before))


def _labelled_cases(file: Path, limit: int | None) -> list[Case]:
    rows = read_corpus([file])
    cases = [Case(row.source, row.text) for row in sample_corpus(rows, limit) if row.label == "human"]
    for source, prompts in grouped(same_prompt(rows), lambda prompt: prompt[0].source).items():
        generator = random.Random(source)
        for human, machines in generator.sample(prompts, len(prompts))[:limit]:
            cases += _spliced(human, generator.choice(machines), generator.uniform(*_JOIN_BETWEEN))
    return cases


def _spliced(human: LabelledText, machine: LabelledText, share: float) -> list[Case]:
    """On one line, so that no line break marks the join."""
    texts = [PreparedDocument(row.own_text).sentence_texts for row in (human, machine)]
    if min(map(len, texts)) < 2 * SHORTEST_PART:
        return []
    sentences, changes = splice(texts, [share])
    before = " ".join(sentences[: changes.index(1) + 1])
    return [Case(f"{human.source}, spliced", " ".join(sentences), count_words(before))]


def _mixed_cases(file: Path, limit: int | None) -> list[Case]:
    cases = []
    for row in read_rows([file], MixedText):
        switches = [index + 1 for index, (one, other) in enumerate(pairwise(row.labels)) if one != other]
        if len(switches) == 1:
            parts = [row.sentences[: switches[0]], row.sentences[switches[0] :]]
            before, after = (" ".join(normalise(" ".join(part)).split()) for part in parts)
            cases.append(Case(row.source, f"{before} {after}", count_words(before)))
    return random.Random(0).sample(cases, len(cases))[:limit]
