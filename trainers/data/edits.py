"""Machine texts of two kinds: a model's edits of a person's text, with their originals, and generated ones."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path

from lusr_core.datasets.corpus import LabelledText, read_corpus
from lusr_core.datasets.rows import Row, grouped, read_rows
from lusr_core.text.screening import MIN_WORDS
from lusr_core.text.windows import count_words, opening

from .cleaning import clean_sentences, has_placeholder
from .pairs import read_pairs

_EDITED = ("polished", "rewritten")
# A model added words of its own to a person's, so these are of neither kind.
_NEITHER = ("completed", "expanded", "simplified")
_EXCERPT_WORDS = (80, 220)
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class MachineText:
    source: str
    variant: str
    text: str
    original: str | None = None

    @property
    def is_edit(self) -> bool:
        """A generated text that was paraphrased or humanized is still generated."""
        return self.variant.startswith(_EDITED)


class _StoredEdit(Row):
    corpus: str
    original: str
    parts: list[str | tuple[int, int]]


class _Original(Row):
    id: str
    text: str


def labelled_texts(paths: Sequence[Path]) -> Iterator[MachineText]:
    rows = read_corpus(paths)
    originals = {row.group: row.text for row in rows if row.label == "human"}
    for row in rows:
        # Even the paraphrases among BiScope's reviews go back to a person's review.
        is_unclear = (row.source, row.domain, row.variant) == ("biscope", "review", "paraphrased")
        if row.label == "machine" and row.variant not in _NEITHER and not is_unclear:
            yield MachineText(row.source, row.variant, row.own_text, originals.get(row.group))


def paraphrases(paths: Sequence[Path]) -> list[MachineText]:
    return [MachineText(pair.source, "rewritten", pair.paraphrase, pair.text) for pair in read_pairs(paths)]


def stored_edits(folder: Path, data: Path) -> Iterator[MachineText]:
    """Those that are kept as changes to texts in `data`."""
    for corpus, edits in grouped(read_rows([folder], _StoredEdit), lambda edit: edit.corpus).items():
        originals = {row.id: row.text for row in read_rows([data / corpus], _Original)}
        for edit in edits:
            words = originals[edit.original].split()
            parts = (part if isinstance(part, str) else " ".join(words[slice(*part)]) for part in edit.parts)
            yield MachineText(folder.name, "polished", " ".join(parts), originals[edit.original])


def distance(original: str, edit: str) -> float:
    """The share of the edit's words, pairs and triples of words that the original lacks. It suits an excerpt too."""
    old, new = _WORD.findall(original.lower()), _WORD.findall(edit.lower())
    shares = []
    for size in (1, 2, 3):
        known, runs = ([*zip(*(words[skip:] for skip in range(size)), strict=False)] for words in (old, new))
        shares.append(len([*filter(set(known).__contains__, runs)]) / max(1, len(runs)))
    return 1 - sum(shares) / len(shares)


def excerpt(text: MachineText, generator: random.Random) -> MachineText | None:
    """Clean sentences from anywhere in it. Both kinds get the same lengths, since generated texts are far longer."""
    cleaned = clean_sentences(LabelledText(text=text.text[:4000], label="machine"))
    sentences, wanted = [each for each in cleaned if not has_placeholder(each)], generator.randint(*_EXCERPT_WORDS)
    starts = sum(rest >= wanted for rest in accumulate(map(count_words, reversed(sentences))))
    words = opening(" ".join(sentences[generator.randrange(max(1, starts)) :]), wanted)
    return replace(text, text=words) if count_words(words) >= MIN_WORDS else None
