"""Draw batches of texts and their paraphrases."""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property

from lusr_core.errors import InputError
from lusr_core.text.normalise import normalise
from lusr_core.text.sentences import split_sentences
from lusr_core.text.windows import count_words, first_words

from ..settings.recipe import PairSettings
from .cleaning import repair
from .pairs import Pair

_ATTEMPTS = 2000
_LONGEST_PARAPHRASE = 2  # as a multiple of `max_words`


@dataclass(frozen=True)
class PairBatch:
    texts: list[str]
    paraphrases: list[str]


class PairSampler:
    """A batch depends on the seed and its key alone. Its pairs come two by two from one source."""

    def __init__(self, pairs: list[Pair], settings: PairSettings, seed: int) -> None:
        self._settings, self._seed = settings, seed
        self._pools: dict[str, list[Pair]] = defaultdict(list)
        for pair in pairs:
            if any(fnmatchcase(pair.paraphraser, pattern) for pattern in settings.paraphrasers or ["*"]):
                self._pools[pair.source].append(pair)
        if not self._pools:
            present = ", ".join(sorted({pair.paraphraser for pair in pairs})) or "none"
            raise InputError(f"The corpus has no usable pairs by the recipe's paraphrasers. It has: {present}.")
        self.sources = Counter({source: len(pool) for source, pool in self._pools.items()})
        # By texts, not pairs: one source has 25 paraphrases of each.
        self._weights = [len({pair.text for pair in pool}) ** settings.size_exponent for pool in self._pools.values()]

    def batch(self, key: object, size: int) -> PairBatch:
        generator = random.Random(f"{self._seed}/{key}")
        pools = generator.choices(list(self._pools.values()), self._weights, k=size // 2)
        drawn = [self._draw(pool, generator) for pool in pools for _ in range(2)]
        return PairBatch([text for text, _ in drawn], [paraphrase for _, paraphrase in drawn])

    def in_turn(self, number: int, size: int) -> PairBatch:
        """The batch of this `number` when every pair is taken once an epoch."""
        order, limit = self._order, self._settings.max_words
        prepare, texts, paraphrases = repair if self._settings.repair else normalise, [], []
        for place in range(number * size, (number + 1) * size):
            pair = order[place % len(order)]
            whole = prepare(pair.text) or pair.text, prepare(pair.paraphrase) or pair.paraphrase
            text, paraphrase = aligned_openings(*whole, limit)
            texts.append(text or first_words(whole[0], limit))
            paraphrases.append(first_words(paraphrase, _LONGEST_PARAPHRASE * limit) or first_words(whole[1], limit))
        return PairBatch(texts, paraphrases)

    @cached_property
    def _order(self) -> list[Pair]:
        pairs = [pair for pool in self._pools.values() for pair in pool]
        return random.Random(self._seed).sample(pairs, len(pairs))

    def _draw(self, pool: list[Pair], generator: random.Random) -> tuple[str, str]:
        prepare, limit = repair if self._settings.repair else normalise, self._settings.max_words
        for _ in range(_ATTEMPTS):
            pair = generator.choice(pool)
            text, paraphrase = aligned_openings(prepare(pair.text), prepare(pair.paraphrase), limit)
            if text and paraphrase and text != paraphrase and count_words(paraphrase) <= _LONGEST_PARAPHRASE * limit:
                return text, paraphrase
        raise InputError(f"The source {pool[0].source} yields no pairs of up to {limit} words. Raise data.max_words.")


def aligned_openings(text: str, paraphrase: str, max_words: int) -> tuple[str, str]:
    """The text's first sentences within `max_words`, and about the same share of the paraphrase's."""
    ends = [end for _, end in split_sentences(text) if count_words(text[:end]) <= max_words]
    others = [end for _, end in split_sentences(paraphrase)]
    if not ends or not others:
        return "", ""
    other_end = min(others, key=lambda end: abs(end / len(paraphrase) - ends[-1] / len(text)))
    return text[: ends[-1]].replace("\n", " "), paraphrase[:other_end].replace("\n", " ")
