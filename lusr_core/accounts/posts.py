"""A text of any length as one light row: its score, and what is needed to pool it with others."""

import hashlib
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import chain, islice, tee
from typing import Any, Self
from zlib import crc32

import numpy as np

from ..detect.statistics import document_score
from ..documents.columns import field_name
from ..documents.document import Document
from ..documents.records import NO_VALUE, printable_cell
from ..errors import InputError
from ..prepared import PreparedDocument, Texts, prepare
from ..results import NO_VALID_SCORE, SCORE_DECIMALS
from ..signals.families import FAMILIES
from ..signals.fusion import FusedSignal, NgramSignal, sentence_passages
from ..signals.interface import Signal
from ..text.screening import EMPTY, reason_not_english, reason_not_scored

SMALLEST_REFERENCE = 20

_TEXTS_A_CALL = 256
# In a few words, some family or other always seems to fit, which drowns a faint sign of a current model.
_HANDICAPS = [0 if family == "current" else 1 for family in FAMILIES]
# Shorter posts are often fragments, which the tests for prose and for language would take for something else.
_WORDS_TO_TELL_PROSE, _WORDS_TO_TELL_LANGUAGE = 20, 6
_LINK_OR_MENTION = re.compile(r"(?:https?://|www\.|@)\S+")
_LETTERS = re.compile(r"[^\W\d_]+")
# MinHash of word triples, in bands. Posts with 70% of their triples in common share a band five times in six.
_BANDS, _HASHES_A_BAND = 4, 3
_MIXERS = np.array([pow(0x9E3779B97F4A7C15, n + 1, 2**64) for n in range(_BANDS * _HASHES_A_BAND)], np.uint64)


@dataclass(frozen=True, slots=True)
class Post:
    """A scored text, without the text."""

    id: str | int
    author: str | None = None
    reason: str | None = None
    """Why it has no score."""
    score: float | None = None
    words: int = 0
    evidence: float | None = None
    """As `score`, but keener for short posts. Only a detector that tells families of generators apart gives it."""
    sketch: tuple[int, ...] = field(default=(), repr=False)
    """Posts that share any of these numbers have nearly the same words."""
    fields: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The columns that were asked for."""
    model: str | None = field(default=None, repr=False)
    """The hash of the weights that scored it."""
    digest: str = field(default="", repr=False)
    """Of the text, so that a later run need not score it again."""

    def of(self, document: Document, columns: Sequence[str]) -> Self:
        """This score, for a `document` with the same text."""
        row = {name: document.fields[name] for name in map(field_name, columns) if name in document.fields}
        cells = {name: printable_cell(cell) for name, cell in row.items()}
        return replace(self, id=document.id, author=document.author, fields=cells)

    def to_dict(self) -> dict[str, Any]:
        """The JSON row."""
        return asdict(self)

    @classmethod
    def from_dict(cls, row: Mapping[str, Any]) -> Self:
        """From a row of `to_dict`, or of `lusr score`."""
        if "sketch" in row:
            return cls(**{**row, "sketch": tuple(row["sketch"])})
        shared = {name: row[name] for name in ("id", "author", "reason", "score", "words", "model")}
        return cls(**shared, sketch=sketch(" ".join(passage["text"] for passage in row["passages"])))


def score_posts(signal: Signal, texts: Texts, columns: Sequence[str] = ()) -> Iterator[Post]:
    """One post a text, in order. No text is too short."""
    screened = ((document, _reason(document)) for document in prepare(texts))
    model = signal.fingerprint
    for first in screened:
        in_order, offered = tee(chain([first], islice(screened, _TEXTS_A_CALL - 1)))
        measured = _measured(signal, (document for document, reason in offered if not reason))
        for document, reason in in_order:
            score, evidence = (math.nan, None) if reason else next(measured)
            post = Post("", words=len(document.own.spans), model=model, digest=text_digest(document.document.text))
            if math.isfinite(score):
                post = replace(post, score=score, evidence=evidence, sketch=sketch(document.own.text))
            else:
                post = replace(post, reason=reason or NO_VALID_SCORE)
            yield post.of(document.document, columns)
        next(measured, None)  # raises any error that the signal met while it read ahead


def account_of(author: str | None) -> str | None:
    """None for what stands in for a name, which would make one account of many people."""
    return None if not author or author.strip("[]").lower() in (*NO_VALUE, "deleted", "removed", "unknown") else author


def check_readable(posts: Sequence[Post]) -> None:
    """A file or a column that cannot be read would otherwise pass for a corpus in which nothing was found."""
    if all(post.reason for post in posts):
        raise InputError(f"No text can be scored. {posts[0].id}: {posts[0].reason}" if posts else "There are no texts.")


def usable_reference(reference: Sequence[Post]) -> list[Post]:
    """Those with a score. A reference that was given must have enough to say anything."""
    usable = [post for post in reference if not post.reason]
    if reference and len(usable) < SMALLEST_REFERENCE:
        why = next((f" {post.id}: {post.reason}" for post in reference if post.reason), "")
        raise InputError(f"The reference has {len(usable)} of the {SMALLEST_REFERENCE} readable texts needed.{why}")
    return usable


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:20]


def repeat_groups(posts: Iterable[Post]) -> list[int]:
    """For each post, the place of the first that has nearly its words."""
    first_with: dict[int, int] = {}
    firsts = []
    for place, post in enumerate(posts):
        firsts.append(min((first_with.get(band, place) for band in post.sketch), default=place))
        first_with.update(dict.fromkeys(post.sketch, firsts[-1]))
    return firsts


def sketch(text: str) -> tuple[int, ...]:
    """Links, mentions, numbers, case and punctuation make no new post."""
    words = _LETTERS.findall(_LINK_OR_MENTION.sub(" ", text).casefold())
    triples = (" ".join(words[start : start + 3]) for start in range(max(1, len(words) - 2)))
    hashes = np.fromiter((crc32(triple.encode(errors="replace")) for triple in triples), np.uint64)
    least = (hashes[:, None] * _MIXERS).min(axis=0).reshape(_BANDS, _HASHES_A_BAND)
    return tuple((np.bitwise_xor.reduce(least, axis=1) >> np.uint64(12)).tolist())


def _reason(document: PreparedDocument) -> str | None:
    if document.document.reason or not document.text:
        return document.document.reason or EMPTY
    text = document.own.text
    if not _LETTERS.search(_LINK_OR_MENTION.sub(" ", text)):
        return "The text has no words of its writer's own."
    if len(document.own.spans) < _WORDS_TO_TELL_PROSE:
        return reason_not_english(text, _WORDS_TO_TELL_LANGUAGE)
    return reason_not_scored(text, _WORDS_TO_TELL_PROSE)


def _measured(signal: Signal, documents: Iterable[PreparedDocument]) -> Iterator[tuple[float, float | None]]:
    if not isinstance(signal, FusedSignal | NgramSignal):
        yield from ((document_score(passages), None) for passages in signal.score(documents))
        return
    for document, evidence in signal.evidence(documents):
        by_family = np.average(evidence, 0, [sentence.words for sentence in document.own_sentences])
        strongest = round(float((by_family - _HANDICAPS).max()), SCORE_DECIMALS)
        yield document_score(sentence_passages(document, evidence)), strongest
