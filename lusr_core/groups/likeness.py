"""How alike each pair of texts is, in standard deviations of the collection's pairs."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ..writers.letter_habits import LetterHabits

LINKED = 2.1
"""The least likeness of a text to the rest of its group."""

# The widest spreads of texts of one genre. A collection made up of groups has wider ones, which would hide them.
_STYLE_SPREAD, _HABITS_SPREAD, _JOINT_SPREAD = 0.21, 0.045, 1.7
_PHRASE_WORDS = 5
# Sharing this much of their phrases links texts whatever their style. Essays on one prompt share far less.
_LINKING_SHARE, _BY_PHRASES = 0.15, 6.0
# Of accounts: the least spread of real writers' pairs, and how much of their likeness a shared vocabulary explains.
_ACCOUNT_SPREAD, _BY_SUBJECT = 0.018, 0.4


def likeness(texts: Sequence[str], styles: np.ndarray, habits: LetterHabits) -> np.ndarray:
    """Texts x texts, for three or more. `styles` are their style vectors."""
    both = _scaled(_cosines(styles), _STYLE_SPREAD) + _scaled(_cosines(habits.encode(texts)), _HABITS_SPREAD)
    by_style = _scaled(_without_subject(both, texts), _JOINT_SPREAD)
    return np.where(_shared_phrases(texts) >= _LINKING_SHARE, np.maximum(by_style, _BY_PHRASES), by_style)


def habit_likeness(texts: Sequence[str], habits: np.ndarray) -> np.ndarray:
    """As `likeness`, from the letter `habits` alone, for texts that each gather an account's posts."""
    alike = _cosines(habits) - _BY_SUBJECT * _subjects(texts)
    low, usual, high = np.percentile(_pairs(alike), [16, 50, 84])
    return np.asarray((alike - usual) / max((high - low) / 2, _ACCOUNT_SPREAD))


def _pairs(square: np.ndarray) -> np.ndarray:
    return square[np.triu_indices(len(square), 1)]


def centred(vectors: np.ndarray) -> np.ndarray:
    """Unit vectors, without what the whole collection has in common, such as its genre."""
    from sklearn.preprocessing import normalize

    return np.asarray(normalize(vectors - vectors.mean(axis=0), copy=False))


def _cosines(vectors: np.ndarray) -> np.ndarray:
    own = centred(vectors)
    return np.asarray(own @ own.T)


def _scaled(square: np.ndarray, widest: float) -> np.ndarray:
    """A handful of pairs can be nearly equal by chance, so the spread has a floor too."""
    pairs = _pairs(square)
    return np.asarray((square - pairs.mean()) / np.clip(pairs.std(), widest / 2, widest))


def _subjects(texts: Sequence[str]) -> np.ndarray:
    from sklearn.feature_extraction.text import TfidfVectorizer

    words = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(texts)
    return np.asarray((words @ words.T).toarray())


def _without_subject(square: np.ndarray, texts: Sequence[str]) -> np.ndarray:
    """Less what shared vocabulary explains. Otherwise a class would be grouped by the question that each chose."""
    subject = _subjects(texts)
    (variance, covariance), _ = np.cov(_pairs(subject), _pairs(square))
    return np.asarray(square - max(0, covariance / (variance + 1e-9)) * subject)


def _shared_phrases(texts: Sequence[str]) -> np.ndarray:
    """The share of the shorter text's phrases that the other has. Those that most texts have are a template's."""
    from sklearn.feature_extraction.text import CountVectorizer

    counter = CountVectorizer(ngram_range=(_PHRASE_WORDS, _PHRASE_WORDS), binary=True, max_df=max(4, len(texts) // 2))
    with suppress(ValueError):  # no phrase is left
        phrases = counter.fit_transform(texts)
        shared = (phrases @ phrases.T).toarray()
        return np.asarray(shared / np.maximum(1, np.minimum.outer(shared.diagonal(), shared.diagonal())))
    return np.zeros((len(texts), len(texts)))
