"""Fit an encoder's whitening and its reference humans, from labelled corpora."""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from lusr_core.datasets.corpus import LabelledText, read_corpus, sample_corpus
from lusr_core.errors import InputError
from lusr_core.match.reference_humans import ReferenceHumans, ReferenceRecord
from lusr_core.models.torch.style_encoder import StyleEncoder
from lusr_core.models.torch.whitening import Whitening
from lusr_core.records.training import WhiteningRecord
from lusr_core.text.normalise import normalise
from lusr_core.text.windows import opening

from ..data.cleaning import clean
from ..data.sampler import usable_windows
from ..data.voices import FEWEST_WORDS, Voice
from .discriminant import VoiceVectors, fit_discriminant

_PASSAGE_WORDS = (25, 80)
_REFERENCE_WORDS = 300
_FEWEST_TEXTS = 20


def read_humans(paths: list[Path], limit: int | None) -> list[LabelledText]:
    return sample_corpus([row for row in read_corpus(paths) if row.label == "human"], limit)


def fit_whitening(encoder: StyleEncoder, rows: list[LabelledText], strength: float) -> WhiteningRecord:
    """Whiten the encoder on one passage of each text."""
    generator = random.Random(0)
    passages, sources = [], []
    for row in rows:
        if windows := usable_windows(clean(row), generator.randint(*_PASSAGE_WORDS), tolerance=0.5):
            passages.append(generator.choice(windows))
            sources.append(row.source)
    if len(passages) < _FEWEST_TEXTS:
        raise InputError(f"Whitening needs at least {_FEWEST_TEXTS} human texts of prose; got {len(passages)}.")
    encoder.whitening = Whitening.fit(encoder.encode_windows(passages), strength)
    return WhiteningRecord(strength=strength, sources=Counter(sources))


def fit_projection(
    encoder: StyleEncoder,
    authors: Sequence[Voice],
    labelled: Sequence[Voice],
    strength: float,
) -> WhiteningRecord:
    """Give the encoder the projection that best tells these voices apart, in place of any that it has."""
    if sum(len(voice.texts) for voice in authors) < _FEWEST_TEXTS:
        raise InputError(f"This needs {_FEWEST_TEXTS} texts of {FEWEST_WORDS} words, two or more for each author.")
    voices = [*authors, *labelled]
    pooled = encoder.pool_documents([text for voice in voices for text in voice.texts])
    parts = pooled.split([len(voice.texts) for voice in voices])
    read = [VoiceVectors(voice.genre, own, voice.is_machine) for voice, own in zip(voices, parts, strict=True)]
    encoder.whitening = fit_discriminant(read[: len(authors)], read[len(authors) :], strength)
    sources = Counter(voice.source for voice in voices for _ in voice.texts)
    return WhiteningRecord(strength=strength, sources=sources, by_author=True)


def embed_reference(encoder: StyleEncoder, rows: list[LabelledText]) -> ReferenceHumans:
    texts = [(row.source, text) for row in rows if (text := opening(normalise(row.text), _REFERENCE_WORDS))]
    if len(texts) < _FEWEST_TEXTS:
        raise InputError(f"The reference needs at least {_FEWEST_TEXTS} human texts; got {len(texts)}.")
    sources = Counter(source for source, _ in texts)
    record = ReferenceRecord(weights_hash=encoder.weights_hash, sources=sources, max_words=_REFERENCE_WORDS)
    return ReferenceHumans(record, encoder.encode([text for _, text in texts]))
