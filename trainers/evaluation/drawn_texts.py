"""The texts that the zero-shot protocol scores: labelled ones, splices of them, and partly generated documents."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Self

from lusr_core.datasets.corpus import LabelledText, corpus_name, read_corpus, sample_corpus
from lusr_core.datasets.rows import corpus_files, first_line, grouped, read_rows
from lusr_core.datasets.splices import SHORTEST_PART, MixedText, same_prompt, splice
from lusr_core.errors import InputError
from lusr_core.prepared import PreparedDocument
from lusr_core.text.normalise import normalise
from lusr_core.text.windows import count_words

_INSERTED_WORDS = 120


class PartlyGenerated(LabelledText):
    generated: list[bool]
    """For each word of the normalised text."""

    @classmethod
    def of(cls, sentences: Sequence[str], generated: Sequence[bool], source: str) -> Self:
        words = [label for text, label in zip(sentences, generated, strict=True) for _ in normalise(text).split()]
        return cls(text=" ".join(sentences), label="machine", source=source, generated=words)


@dataclass(frozen=True)
class DrawnTexts:
    corpus: str
    sources: Sequence[str]
    limit: int | None
    """None where it left nothing out."""
    available: int
    labelled: Sequence[LabelledText]
    half_generated: Sequence[LabelledText]
    partly_generated: Sequence[LabelledText]
    with_insert: Sequence[LabelledText] = ()

    @classmethod
    def read(cls, paths: Sequence[Path], sources: Sequence[str] = (), limit: int | None = None) -> Self:
        labelled, partly = _read(paths)
        present = {row.source for row in labelled + partly}
        if not present:
            raise InputError("The corpus has no rows.")
        if missing := sorted(set(sources) - present):
            raise InputError(f"The corpus has no source {', '.join(missing)}. It has {', '.join(sorted(present))}.")
        if sources:
            labelled, partly = ([row for row in rows if row.source in sources] for rows in (labelled, partly))
        drawn, drawn_partly = sample_corpus(labelled, limit), sample_corpus(partly, limit)
        available = len(labelled) + len(partly)
        return cls(
            corpus=corpus_name(paths),
            sources=sources,
            limit=limit if len(drawn) + len(drawn_partly) < available else None,
            available=available,
            labelled=drawn,
            half_generated=half_generated_essays(labelled, limit),
            partly_generated=drawn_partly,
            with_insert=essays_with_insert(labelled, limit),
        )


def half_generated_essays(rows: Sequence[LabelledText], limit: int | None = None) -> list[LabelledText]:
    """One for each human essay that has a generated one on its prompt. The two take turns to come first."""
    essays: list[LabelledText] = []
    for source, turn, texts in _essay_pairs(rows, limit):
        pair = _equally_long(texts)
        if min(map(len, pair)) >= 2 * SHORTEST_PART:
            machine_opens = bool(turn % 2)
            sentences, changes = splice(pair[::-1] if machine_opens else pair, [0.5])
            generated = [(place <= changes.index(1)) == machine_opens for place in range(len(sentences))]
            essays.append(PartlyGenerated.of(sentences, generated, source))
    return essays


def essays_with_insert(rows: Sequence[LabelledText], limit: int | None = None) -> list[LabelledText]:
    """Whole human essays, each with about 120 generated words on its prompt between two of its sentences."""
    essays: list[LabelledText] = []
    for source, turn, (human, machine) in _essay_pairs(rows, limit):
        generator = random.Random(f"{source} {turn}")
        before = list(accumulate(map(count_words, machine), initial=0))
        starts = [place for place, words in enumerate(before) if before[-1] - words >= _INSERTED_WORDS]
        if starts and len(human) >= 2 * SHORTEST_PART:
            first, at = generator.choice(starts), generator.randrange(1, len(human))
            stop = min(
                range(first + 1, len(before)), key=lambda end: abs(before[end] - before[first] - _INSERTED_WORDS)
            )
            sentences = [*human[:at], *machine[first:stop], *human[at:]]
            generated = [at <= place < at + stop - first for place in range(len(sentences))]
            essays.append(PartlyGenerated.of(sentences, generated, source))
    return essays


def _essay_pairs(rows: Sequence[LabelledText], limit: int | None) -> Iterator[tuple[str, int, list[list[str]]]]:
    """The source, the pair's number in it, and the sentences of a human essay and of a generated one on its prompt."""
    prompts = same_prompt(row for row in rows if row.is_essay)
    for source, own in grouped(prompts, lambda prompt: prompt[0].source).items():
        generator = random.Random(source)
        for turn, (human, machines) in enumerate(generator.sample(own, len(own))[:limit]):
            pair = human, generator.choice(machines)
            yield source, turn, [PreparedDocument(row.own_text).sentence_texts for row in pair]


def _equally_long(texts: Sequence[Sequence[str]]) -> list[Sequence[str]]:
    """The longer text cut to the words of the shorter, so that half of each is half of their splice."""
    totals = [list(accumulate(map(count_words, text), initial=0)) for text in texts]
    words = min(total[-1] for total in totals)
    return [text[: sum(before < words for before in total)] for text, total in zip(texts, totals, strict=True)]


def _read(paths: Sequence[Path]) -> tuple[list[LabelledText], list[LabelledText]]:
    """The labelled texts, and the documents whose sentences have both labels."""
    labelled, mixed = [], []
    for path in paths:
        files = corpus_files(path, or_else=(".csv",))
        by_sentence = [file for file in files if file.suffix != ".csv" and "labels" in first_line(file)]
        labelled += read_corpus([file for file in files if file not in by_sentence] if by_sentence else [path])
        mixed += [row for row in read_rows(by_sentence, MixedText) if len(set(row.labels)) > 1]
    return labelled, [PartlyGenerated.of(row.sentences, row.generated, row.source) for row in mixed]
