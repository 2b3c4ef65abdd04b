"""Few-shot detection, and its robustness to paraphrasing (LUSR paper, section 5)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lusr_core.datasets.corpus import LabelledText, read_corpus
from lusr_core.datasets.rows import grouped
from lusr_core.errors import InputError
from lusr_core.records.benchmark import Figures
from lusr_core.records.metrics import Estimate, auroc_1_by_row, bootstrap_mean

from ...baselines.embedders import Embedder
from ...baselines.interface import Scorer
from .episodes import FewShotTask, Queries, centroids, draw_supports, mean_area
from .selection import Selection
from .trial import embed, score

SUPPORT_SIZES = (1, 2, 3, 4, 5)
PARAPHRASED_SHARES = (0, 20, 40, 60, 80, 100)

_POOLED = 5
_FEWEST_TEXTS = 20
# AUROC(1) rests on the highest hundredth of the human scores, so they need to be the many.
_HUMANS_FOR_EACH_MACHINE = 5


@dataclass(frozen=True)
class _Domain:
    human: list[LabelledText]
    generators: list[list[LabelledText]]
    paraphrased: list[list[LabelledText]]
    """In the order of `generators`, if the protocol needs them."""

    @property
    def rows(self) -> list[LabelledText]:
        return [row for part in (self.human, *self.generators, *self.paraphrased) for row in part]


class _Vectors:
    def __init__(self, model: Scorer | Embedder, domains: Sequence[_Domain]) -> None:
        texts = [row.text for domain in domains for row in domain.rows]
        self._by_text = dict(zip(texts, embed(model, texts), strict=True))

    def __call__(self, rows: Sequence[LabelledText]) -> np.ndarray:
        return np.stack([self._by_text[row.text] for row in rows])


class FewShot:
    def __init__(self, selection: Selection) -> None:
        self.trials = selection.trials
        self.domains, self.description = _draw_domains(selection, with_paraphrases=False)

    def measure(self, model: Scorer | Embedder) -> Figures:
        if not isinstance(model, Embedder):
            return {"Single target": {"No support": self._without_support(model)}}
        vectors = _Vectors(model, self.domains)
        figures: Figures = {"Single target": {}, "Multiple targets": {}}
        for size, pooled in [*((size, 1) for size in SUPPORT_SIZES), (SUPPORT_SIZES[-1], _POOLED)]:
            column = f"k={size}" if pooled == 1 else f"k={size}, pooled"
            for table, tasks in zip(figures.values(), self._tasks(vectors, size, pooled), strict=True):
                table[column] = mean_area(tasks, self.trials)
        return figures

    def _tasks(self, vectors: _Vectors, size: int, pooled: int) -> tuple[list[FewShotTask], list[FewShotTask]]:
        generator = np.random.default_rng(size)
        single, multiple = [], []
        for domain in self.domains:
            human, prototypes, machine = Queries(vectors(domain.human)), [], []
            for rows in domain.generators:
                supports = draw_supports(len(rows), size, self.trials, generator)
                prototypes.append(centroids(vectors(rows), supports))
                machine.append(Queries(vectors(rows), withheld(rows, supports, rows)))
                single.append(FewShotTask(prototypes[-1:], human, machine[-1:], pooled))
            multiple.append(FewShotTask(prototypes, human, machine, pooled))
        return single, multiple

    def _without_support(self, model: Scorer) -> Estimate:
        texts = [row.text for domain in self.domains for row in domain.rows]
        scores = dict(zip(texts, score(model, texts), strict=True))
        cells = [
            tuple(np.array([scores[row.text] for row in part]) for part in (domain.human, rows))
            for domain in self.domains
            for rows in domain.generators
        ]
        return bootstrap_mean(cells, lambda human, machine: auroc_1_by_row(human[None], machine[None])[0])


class Robustness:
    def __init__(self, selection: Selection) -> None:
        self.trials = selection.trials
        self.domains, self.description = _draw_domains(selection, with_paraphrases=True)

    def measure(self, model: Scorer | Embedder) -> Figures:
        vectors = _Vectors(model, self.domains)
        return {
            table: {
                f"{share}%": mean_area(self._tasks(vectors, share, both), self.trials) for share in PARAPHRASED_SHARES
            }
            for table, both in (("Original support", False), ("Original and paraphrased support", True))
        }

    def _tasks(self, vectors: _Vectors, share: int, paraphrased_support: bool) -> list[FewShotTask]:
        generator = np.random.default_rng(0)
        tasks = []
        for domain in self.domains:
            for kinds in zip(domain.generators, domain.paraphrased, strict=True):
                total = min(map(len, kinds))
                attacked = round(total * share / 100)
                queries = kinds[0][: total - attacked] + kinds[1][:attacked]
                supports = [
                    (rows, draw_supports(len(rows), SUPPORT_SIZES[-1], self.trials, generator)) for rows in kinds
                ]
                supports = supports if paraphrased_support else supports[:1]
                machine = Queries(vectors(queries), np.any([withheld(*drawn, queries) for drawn in supports], axis=0))
                prototypes = [centroids(vectors(rows), drawn) for rows, drawn in supports]
                tasks.append(FewShotTask(prototypes, Queries(vectors(domain.human)), [machine]))
        return tasks


def withheld(rows: Sequence[LabelledText], supports: np.ndarray, queries: Sequence[LabelledText]) -> np.ndarray:
    """Trials x queries: whether the query is one of that trial's support texts, or shares its prompt."""
    numbers: dict[str, int] = {}
    own, asked = (
        np.array([numbers.setdefault(row.group or row.text, len(numbers)) for row in part]) for part in (rows, queries)
    )
    return (own[supports][:, :, None] == asked).any(axis=1)


def _draw_domains(selection: Selection, with_paraphrases: bool) -> tuple[list[_Domain], str]:
    domains = []
    for name, rows in grouped(read_corpus(selection.corpus), lambda row: row.domain).items():
        people = (row for row in rows if row.label == "human" and row.is_unedited)
        domain = _Domain(selection.draw(people, name, _HUMANS_FOR_EACH_MACHINE), [], [])
        machines = grouped((row for row in rows if row.label == "machine"), lambda row: row.generator)
        for generator, own in machines.items():
            originals = selection.draw((row for row in own if row.is_unedited), (name, generator))
            attacks = (row for row in own if with_paraphrases and row.variant == "paraphrased")
            paraphrased = selection.draw(attacks, (name, generator, "paraphrased"))
            if len(originals) >= _FEWEST_TEXTS and (len(paraphrased) >= _FEWEST_TEXTS or not with_paraphrases):
                domain.generators.append(originals)
                domain.paraphrased.append(paraphrased)
        if domain.generators and len(domain.human) >= _FEWEST_TEXTS:
            domains.append(domain)
    if not domains:
        wanted = "by one generator" + (", and as many of its texts `paraphrased`" if with_paraphrases else "")
        raise InputError(f"No domain has {_FEWEST_TEXTS} human texts and {_FEWEST_TEXTS} {wanted}.")
    humans = sum(len(domain.human) for domain in domains)
    return domains, (
        f"{humans:,} human and {sum(len(domain.rows) for domain in domains) - humans:,} machine texts; "
        f"{sum(len(domain.generators) for domain in domains)} pairs of domain and generator, "
        f"with {selection.trials:,} trials each. "
        + selection.describe(f"texts a generator, and {_HUMANS_FOR_EACH_MACHINE} times as many human ones, in a domain")
    )
