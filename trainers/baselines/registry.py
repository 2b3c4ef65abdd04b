"""Load a detector or an encoder from its name, such as `binoculars` or `encoder:FacebookAI/roberta-base`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from lusr_core.errors import InputError
from lusr_core.models.hub import locate
from lusr_core.models.torch.hardware import pick_device

from ..paraphrasing.generation import Generator
from . import token_statistics as statistics
from .classifiers import HubClassifier, OwnClassifier, SphereScorer
from .embedders import ENCODERS, Embedder, load_embedder
from .interface import Scorer
from .linear_head import CLASSIFIER_CONFIG_FILE
from .rewriting import PerturbedRank, Regeneration, Revision

_BASE, _INSTRUCT = "HuggingFaceTB/SmolLM2-135M", "HuggingFaceTB/SmolLM2-135M-Instruct"


class Loader:
    """Keeps the language models that it loads, for detectors that share them."""

    def __init__(self, device: str | None = None) -> None:
        self.device = pick_device(device)
        self._models: dict[str, Generator] = {}
        self._readers: dict[tuple[str, str], statistics.TokenReader] = {}

    def load(self, spec: str) -> Scorer | Embedder:
        """`NAME`, or `NAME:MODEL[,MODEL]` to replace its default models."""
        kind, models = self.check(spec)
        return kind.build(self, *models)

    def check(self, spec: str) -> tuple["_Kind", list[str | None]]:
        """What the spec names, without loading it."""
        name, _, listed = spec.partition(":")
        if (kind := _KINDS.get(name.lower())) is None:
            raise InputError(f"There is no detector called {name!r}. Choose from: {', '.join(_KINDS)}.")
        given = listed.split(",") if listed else []
        if len(given) > len(kind.defaults):
            raise InputError(f"{name} takes at most {len(kind.defaults)} models, not {len(given)}.")
        return kind, [*given, *kind.defaults[len(given) :]]

    def model(self, name: str) -> Generator:
        if name not in self._models:
            self._models[name] = Generator(name, self.device)
        return self._models[name]

    def reader(self, reference: str, scorer: str | None = None) -> statistics.TokenReader:
        key = (reference, scorer or reference)
        if key not in self._readers:
            self._readers[key] = statistics.TokenReader(self.model(key[1]), self.model(reference))
        return self._readers[key]


@dataclass(frozen=True)
class _Kind:
    build: Callable[..., Scorer | Embedder]
    defaults: tuple[str | None, ...]


def _statistic(statistic: Callable[[statistics.TokenStatistics], float], loader: Loader, *models: str) -> Scorer:
    return statistics.StatisticScorer(loader.reader(*models), statistic)


def _classifier(loader: Loader, name: str | None, label: str | None) -> Scorer:
    if not name:
        raise InputError("Name the classifier's folder or hub name, as classifier:NAME.")
    if ((folder := locate(name)) / CLASSIFIER_CONFIG_FILE).is_file():
        return OwnClassifier(folder, loader.device)
    return HubClassifier(name, label, loader.device)


def _encoder(kind: str, loader: Loader, model: str | None) -> Embedder:
    return load_embedder(f"{kind}:{model or ''}", str(loader.device), compiled=True)


_KINDS = {
    "lusr": _Kind(lambda loader, name: SphereScorer(name, loader.device), (None,)),
    "entropy": _Kind(partial(_statistic, statistics.entropy), (_BASE,)),
    "rank": _Kind(partial(_statistic, statistics.rank), (_BASE,)),
    "logrank": _Kind(partial(_statistic, statistics.log_rank), (_BASE,)),
    "lrr": _Kind(partial(_statistic, statistics.likelihood_rank_ratio), (_BASE,)),
    "fast-detectgpt": _Kind(partial(_statistic, statistics.curvature), (_BASE, None)),
    "binoculars": _Kind(partial(_statistic, statistics.binoculars), (_BASE, _INSTRUCT)),
    "npr": _Kind(
        lambda loader, scorer, filler: PerturbedRank(loader.reader(scorer), loader.model(filler)),
        (_BASE, "google-t5/t5-small"),
    ),
    "dna-gpt": _Kind(lambda loader, name: Regeneration(loader.model(name)), (_BASE,)),
    "revise-detect": _Kind(
        lambda loader, reviser, judge: Revision(loader.model(reviser), loader.model(judge)),
        (_INSTRUCT, "facebook/bart-large-cnn"),
    ),
    "classifier": _Kind(_classifier, (None, None)),
    "longformer": _Kind(_classifier, ("yaful/MAGE", "0")),
    "radar": _Kind(_classifier, ("TrustSafeAI/RADAR-Vicuna-7B", "0")),
    "remodetect": _Kind(_classifier, ("hyunseoki/ReMoDetect-deberta", None)),
    **{name: _Kind(partial(_encoder, name), (None,)) for name in ENCODERS},
}
