"""Fit the prototypes of the generator families, and measure them."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.linear_model import RidgeClassifier

from lusr_core.attribution.families import PEOPLE, FamilyMatch, FamilyPrototypes, FamilyRates, FamilyRecord, joined
from lusr_core.datasets.corpus import LabelledText
from lusr_core.datasets.rows import grouped
from lusr_core.text.windows import count_words, opening
from lusr_core.writers.baseline import SHORTEST_TEXT, WriterBaseline

from ..data.cleaning import clean
from ..data.generator_families import generator_family
from .writer_baseline import Encode

WANTED_ACCURACY = 0.8

_FEWEST_NAMED = 20


@dataclass(frozen=True)
class FamilyTexts:
    sources: list[str]
    families: list[str | None]
    """None for a generator of no main family."""
    style: np.ndarray
    habits: np.ndarray

    @classmethod
    def of(
        cls, rows: Iterable[LabelledText], baseline: WriterBaseline, style: Encode, limit: int, words: int
    ) -> "FamilyTexts":
        """At most `limit` unedited texts of each family in each source, cut to `words`."""
        usable = (row for row in rows if row.is_generated or (row.label == "human" and row.is_unedited))
        chosen = []
        for (source, family), own in grouped(usable, lambda row: (row.source, _family(row))).items():
            drawn = random.Random(source).sample(own, min(len(own), 2 * limit))
            texts = [text for row in drawn if count_words(text := opening(clean(row), words)) >= SHORTEST_TEXT]
            chosen += [(source, family, text) for text in texts[:limit]]
        sources, families, texts = map(list, zip(*chosen, strict=True))
        return cls(sources, families, style(texts), baseline.habits.encode(texts))

    def judged(self, prototypes: FamilyPrototypes) -> list[tuple[str | None, FamilyMatch]]:
        found = (prototypes.judge(FamilyMatch(id=0), *pair) for pair in zip(self.style, self.habits, strict=True))
        return list(zip(self.families, found, strict=True))

    def rates(self, prototypes: FamilyPrototypes, corpus: str) -> FamilyRates:
        judged = self.judged(prototypes)
        machines = [(family, found) for family, found in judged if family != PEOPLE]
        humans = [found.family is not None for family, found in judged if family == PEOPLE]
        named = [found.family == family for family, found in machines if found.family]
        return FamilyRates(
            corpus=corpus,
            texts=len(machines),
            nearest_right=_percent([found.nearest == family for family, found in machines]),
            named=_percent([found.family is not None for _, found in machines]),
            named_right=_percent(named) if named else None,
            human_texts=len(humans),
            humans_named=_percent(humans),
        )


def fit_families(
    training: FamilyTexts, validation: FamilyTexts, baseline: WriterBaseline, habits_share: float, penalty: float
) -> FamilyPrototypes:
    """By ridge regression, which nears each family's centroid as the `penalty` grows."""
    known = [index for index, family in enumerate(training.families) if family]
    labels = [training.families[index] for index in known]
    sizes = Counter(labels)
    model = RidgeClassifier(
        penalty, class_weight={name: (len(labels) / len(sizes) / size) ** 0.5 for name, size in sizes.items()}
    )
    model.fit(joined(training.style, training.habits, habits_share)[known], labels)
    record = FamilyRecord(
        style_weights_hash=baseline.encoder.weights_hash,
        habits_hash=baseline.habits.hash,
        families=model.classes_.tolist(),
        habits_share=habits_share,
        naming_margin=0,
        sources=Counter(training.sources[index] for index in known),
    )
    prototypes = FamilyPrototypes(record, model.coef_.astype(np.float16).astype(np.float32), model.intercept_)
    leads = [
        (found.score or 0, found.family == family) for family, found in validation.judged(prototypes) if found.family
    ]
    return replace(prototypes, record=record.model_copy(update={"naming_margin": naming_margin(leads)}))


def naming_margin(leads: Sequence[tuple[float, bool]]) -> float:
    """The least lead from which the answers are right often enough. If there is none, a lead that none reached."""
    ranked = sorted(leads, reverse=True)
    right = np.cumsum([is_right for _, is_right in ranked])
    good = [n for n in range(_FEWEST_NAMED, len(ranked) + 1) if right[n - 1] >= WANTED_ACCURACY * n]
    return ranked[good[-1] - 1][0] if good else 2 * max((lead for lead, _ in ranked), default=1)


def _family(row: LabelledText) -> str | None:
    return PEOPLE if row.label == "human" else generator_family(row.generator)


def _percent(hits: Sequence[bool]) -> float:
    return round(100 * sum(hits) / max(1, len(hits)), 1)
