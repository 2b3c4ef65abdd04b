"""The signal that scores sentences: the n-gram experts alone, or fused with the tagger."""

import hashlib
import shutil
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import starmap
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from ..errors import WeightsError
from ..models.config import Precision
from ..models.stored_encoder import copy_files
from ..prepared import PreparedDocument
from ..progress import report
from ..storage import StoredModel
from ..text.windows import group_sentences
from .families import PerFamily
from .interface import Passage, scored_passages
from .ngram_experts import NgramExperts
from .reading_ahead import ahead_of_use
from .tagger_files import tagger_files

if TYPE_CHECKING:
    from .tagger import SentenceTagger

FUSION_FILE = "fusion.json"
FAST_FOLDER = "fast"

# Part of the fingerprint. Raise it whenever normalising, splitting or the arithmetic here would move a score.
_READING_VERSION = 1
# A sentence is weighed as the family that fits it and this many sentences on each side.
_CONTEXT = 4
_FAMILY_SHARPNESS = 3.0
# Evidence becomes a score between 0 and 1 on a curve so gentle that strong evidence still adds up.
_MIDDLE, _WIDTH = 3.0, 3.0


class FusionConfig(StoredModel):
    """How the tagger's log-odds become standard deviations of human windows, and are mixed with the n-grams'."""

    FORMAT = "lusr-fusion"
    ERROR = WeightsError

    centres: PerFamily
    spreads: PerFamily
    tagger_shares: PerFamily
    spare_below: float


class NgramSignal:
    """Scores each sentence by its n-grams alone.

    Args:
        experts: The n-gram model.
    """

    by_sentence = True
    back_end = "n-grams, cpu"

    def __init__(self, experts: NgramExperts) -> None:
        self.experts = experts
        self.phrases = experts.phrases

    @cached_property
    def fingerprint(self) -> str:
        return _fingerprint(self.experts.digest.encode())

    def save_pretrained(self, folder: Path) -> None:
        self.experts.save(folder)

    def score(self, documents: Iterable[PreparedDocument]) -> Iterator[list[Passage]]:
        return starmap(sentence_passages, self.evidence(documents))

    def evidence(self, documents: Iterable[PreparedDocument]) -> Iterator[tuple[PreparedDocument, np.ndarray]]:
        """Each document with its own sentences x families."""
        for document in documents:
            evidence = self.experts.evidence([each.text for each in document.own_sentences])
            report(1)
            yield document, evidence


@dataclass(frozen=True)
class _Started:
    document: PreparedDocument
    evidence: np.ndarray
    windows: list[range]
    """Those that the tagger reads."""
    jobs: list[Future[list[np.ndarray]]]


class FusedSignal:
    """Scores each sentence by its n-grams and, unless those find its window plainly human, by the tagger too.

    Args:
        folder: Where the weights lie.
        tagger: The folder's tagger, on the back end that is to run it.
    """

    by_sentence = True

    def __init__(self, folder: Path, tagger: "SentenceTagger") -> None:
        self._folder, self.tagger = folder, tagger
        self.config = FusionConfig.load(folder / FUSION_FILE)
        self.experts = NgramExperts.load(folder / FAST_FOLDER)
        self.phrases = self.experts.phrases
        self.back_end = tagger.back_end.name
        settings = self.experts.digest + self.config.model_dump_json()
        self.fingerprint = _fingerprint(settings.encode() + tagger_files(folder)[0].read_bytes())

    @classmethod
    def load(cls, folder: Path, device: str | None = None, precision: Precision | None = None) -> Self:
        from .tagger import SentenceTagger

        return cls(folder.resolve(), SentenceTagger.load(folder, device, precision))

    def save_pretrained(self, folder: Path) -> None:
        if folder.resolve() != self._folder:
            assemble(folder, self.config, self._folder / FAST_FOLDER, self._folder)

    def score(self, documents: Iterable[PreparedDocument]) -> Iterator[list[Passage]]:
        return starmap(sentence_passages, self.evidence(documents))

    def evidence(self, documents: Iterable[PreparedDocument]) -> Iterator[tuple[PreparedDocument, np.ndarray]]:
        """Each call has its own threads, so that one caller's long document never queues before another's essay."""
        threads = self.tagger.back_end.threads
        pool = ThreadPoolExecutor(threads)
        try:
            for started in ahead_of_use((self._start(pool, document) for document in documents), 2 * threads):
                yield started.document, self._finish(started)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _start(self, pool: Executor, document: PreparedDocument) -> _Started:
        texts, words = [each.text for each in document.own_sentences], [each.words for each in document.own_sentences]
        evidence = self.experts.evidence(texts)
        windows = [
            window
            for window in group_sentences(words)
            if np.average(evidence[window], 0, words[window.start : window.stop]).max() >= self.config.spare_below
        ]
        read, size = [texts[window.start : window.stop] for window in windows], self.tagger.back_end.windows_a_call
        jobs = [pool.submit(self.tagger.evidence, read[first : first + size]) for first in range(0, len(read), size)]
        return _Started(document, evidence, windows, jobs)

    def _finish(self, started: _Started) -> np.ndarray:
        config, evidence, read = self.config, started.evidence, []
        for done, job in enumerate(started.jobs, start=1):
            read += job.result()
            report(done / len(started.jobs))
        report(1)
        for window, log_odds in zip(started.windows, read, strict=True):
            evidence[window] += ((log_odds - config.centres) / config.spreads - evidence[window]) * config.tagger_shares
        return evidence


def assemble(folder: Path, config: FusionConfig, ngrams: Path, tagger: Path) -> None:
    """Write a fused signal's folder. The `ngrams` folder comes whole, since it is the fast detector too."""
    shutil.copytree(ngrams, folder / FAST_FOLDER, dirs_exist_ok=True, copy_function=shutil.copyfile)
    copy_files(tagger_files(tagger), tagger, folder)
    config.save(folder / FUSION_FILE)


def sentence_scores(evidence: np.ndarray, words: Sequence[int]) -> np.ndarray:
    """From sentences x families. A sentence alone is too short to tell its family, so its neighbours have a say."""
    places = np.arange(len(words))
    first, stop = np.maximum(places - _CONTEXT, 0), np.minimum(places + _CONTEXT + 1, len(words))
    running = np.zeros((len(words) + 1, evidence.shape[1] + 1))
    running[1:] = (np.column_stack([evidence, np.ones(len(words))]) * np.array(words)[:, None]).cumsum(axis=0)
    near = running[stop] - running[first]
    context = near[:, :-1] / near[:, -1:]
    shares = np.exp(_FAMILY_SHARPNESS * (context - context.max(axis=1, keepdims=True)))
    mixed = (evidence * shares).sum(axis=1) / shares.sum(axis=1)
    return (1 + np.tanh((mixed - _MIDDLE) / _WIDTH / 2)) / 2


def sentence_passages(document: PreparedDocument, evidence: np.ndarray) -> list[Passage]:
    scores = sentence_scores(evidence, [sentence.words for sentence in document.own_sentences])
    return scored_passages(document.text, document.own_sentences, scores.tolist())


def _fingerprint(content: bytes) -> str:
    return hashlib.sha256(str(_READING_VERSION).encode() + content).hexdigest()[:16]
