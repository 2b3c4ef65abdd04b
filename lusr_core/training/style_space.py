"""Fit an encoder's whitening and its reference humans, from labelled corpora."""

import random
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

import torch

from ..datasets.authors import AuthoredText, without_quoted_lines
from ..datasets.cleaning import clean, repair
from ..datasets.corpus import LabelledText, read_corpus, sample_corpus
from ..datasets.rows import grouped
from ..encoder.style_encoder import StyleEncoder
from ..encoder.whitening import Whitening
from ..errors import InputError
from ..match.reference_humans import ReferenceHumans, ReferenceRecord
from ..text.normalise import normalise
from ..text.windows import count_words, opening
from .record import WhiteningRecord
from .sampler import usable_windows

_PASSAGE_WORDS = (25, 80)
_REFERENCE_WORDS = 300
_FEWEST_TEXTS = 20
_TEXTS_AN_AUTHOR = 6
_AUTHOR_WORDS = (80, 220)


def read_humans(paths: list[Path], limit: int | None) -> list[LabelledText]:
    return sample_corpus([row for row in read_corpus(paths) if row.label == "human"], limit)


def fit_whitening(
    encoder: StyleEncoder, rows: list[LabelledText], strength: float, on_batch: Callable[[float], None] | None = None
) -> WhiteningRecord:
    """Whiten the encoder on one passage of each text."""
    generator = random.Random(0)
    passages, sources = [], []
    for row in rows:
        if windows := usable_windows(clean(row), generator.randint(*_PASSAGE_WORDS), tolerance=0.5):
            passages.append(generator.choice(windows))
            sources.append(row.source)
    if len(passages) < _FEWEST_TEXTS:
        raise InputError(f"Whitening needs at least {_FEWEST_TEXTS} human texts of prose; got {len(passages)}.")
    encoder.whitening = Whitening.fit(encoder.encode_windows(passages, on_batch), strength)
    return WhiteningRecord(strength=strength, sources=Counter(sources))


def draw_by_author(rows: Iterable[AuthoredText], limit: int | None) -> list[tuple[str, list[str]]]:
    """Each author's source and a few openings of their texts, until a source has `limit` of them."""
    generator, found, taken = random.Random(0), [], Counter[str]()
    authors = list(grouped((row for row in rows if row.is_own_style), lambda row: (row.source, row.author)).items())
    for (source, _), own in generator.sample(authors, len(authors)):
        if own[1:] and (limit is None or taken[source] < limit):
            drawn = generator.sample(own, min(len(own), _TEXTS_AN_AUTHOR))
            texts = [opening(repair(without_quoted_lines(row.text)), _AUTHOR_WORDS[1]) for row in drawn]
            if len(texts := [text for text in texts if count_words(text) >= _AUTHOR_WORDS[0]]) > 1:
                found.append((source, texts))
                taken[source] += len(texts)
    return found


def shrink_within_authors(
    encoder: StyleEncoder,
    authors: list[tuple[str, list[str]]],
    strength: float,
    on_batch: Callable[[float], None] | None = None,
) -> WhiteningRecord:
    """Shrink the directions in which one author's texts differ, on top of any projection that the encoder has."""
    texts = [text for _, own in authors for text in own]
    if len(texts) < _FEWEST_TEXTS:
        raise InputError(f"This needs {_FEWEST_TEXTS} texts of {_AUTHOR_WORDS[0]} words, two or more for each author.")
    pooled = encoder.pool_documents(texts, on_batch)
    first = encoder.whitening or Whitening.fit(pooled, 0)
    vectors = torch.nn.functional.normalize(first(pooled), dim=1).split([len(own) for _, own in authors])
    within = Whitening.fit(torch.cat([own - own.mean(dim=0) for own in vectors]), strength)
    encoder.whitening = Whitening(first.mean, first.matrix @ within.matrix)
    return WhiteningRecord(
        strength=strength, sources=Counter(name for name, own in authors for _ in own), by_author=True
    )


def embed_reference(
    encoder: StyleEncoder, rows: list[LabelledText], on_batch: Callable[[float], None] | None = None
) -> ReferenceHumans:
    texts = [(row.source, text) for row in rows if (text := opening(normalise(row.text), _REFERENCE_WORDS))]
    if len(texts) < _FEWEST_TEXTS:
        raise InputError(f"The reference needs at least {_FEWEST_TEXTS} human texts; got {len(texts)}.")
    sources = Counter(source for source, _ in texts)
    record = ReferenceRecord(weights_hash=encoder.weights_hash, sources=sources, max_words=_REFERENCE_WORDS)
    return ReferenceHumans(record, encoder.encode([text for _, text in texts], on_batch))
