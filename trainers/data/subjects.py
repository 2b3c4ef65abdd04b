"""Take the subject out of texts that answer one request, so that no signal learns to flag a subject.

A source with ten requests would otherwise teach that an essay on coffee or the four-day week is generated.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

_WORD = re.compile(r"(?<![\w'])[A-Za-z]{2,}(?!\w|'t)")
_FEWEST_TEXTS = 30
_COMMON_WORDS = 300
# A subject word is in this share of its request's texts, and that many times rarer in the rest of the source.
_SHARE, _RARER = 0.3, 6

Sentences = Sequence[str]


def subject_words(requests: Sequence[Sequence[Sentences]]) -> list[set[str]]:
    """For each request of one source, the lower-case words that its texts share and the other requests' lack."""
    if len(requests) < 2 or max(map(len, requests)) < _FEWEST_TEXTS:
        return [set() for _ in requests]
    counts = [Counter(word for text in texts for word in _vocabulary(text)) for texts in requests]
    everywhere, size = Counter(word for own in counts for word in own.elements()), sum(map(len, requests))
    return [
        {
            word
            for word, count in own.items()
            if len(texts) >= _FEWEST_TEXTS
            and count / len(texts) >= max(_SHARE, _RARER * (everywhere[word] - count) / (size - len(texts)))
        }
        for texts, own in zip(requests, counts, strict=True)
    ]


class SubjectSwapper:
    """Puts other subjects' words in their place. They have the same ending, which mostly keeps the grammar."""

    def __init__(self, words: set[str]) -> None:
        self._by_ending: dict[str, list[str]] = defaultdict(list)
        for word in sorted(words):
            self._by_ending[word[-2:]].append(word)

    def swap(self, text: Sentences, subject: set[str], generator: random.Random) -> list[str]:
        chosen = {word: generator.choice(self._by_ending[word[-2:]]) for word in sorted(subject & _vocabulary(text))}

        def replacement(found: re.Match[str]) -> str:
            word = chosen.get(found[0].lower())
            return found[0] if word is None else word.capitalize() if found[0][0].isupper() else word

        return [_WORD.sub(replacement, sentence) for sentence in text]


class UncommonWordSwapper:
    """Hides a passage's subject where no request is known, by swapping a `share` of its uncommon words."""

    def __init__(self, texts: Sequence[str], share: float) -> None:
        counts = Counter(word for text in texts for word in sorted(_vocabulary([text])))
        # A word of a single text may be a slip of spelling, which is style.
        self._uncommon = {word for word, count in counts.most_common()[_COMMON_WORDS:] if count > 1}
        self._swapper, self._share = SubjectSwapper(self._uncommon), share

    def swap(self, text: str, generator: random.Random) -> str:
        words = {word for word in sorted(self._uncommon & _vocabulary([text])) if generator.random() < self._share}
        return self._swapper.swap([text], words, generator)[0]


def _vocabulary(text: Sentences) -> set[str]:
    return set(_WORD.findall(" ".join(text).lower())) - ENGLISH_STOP_WORDS
