"""Recipes for the signals that score sentences: the n-gram experts, the tagger and their fusion."""

from pathlib import Path
from typing import Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from lusr_core.signals.families import FAMILIES, Family

from .common import UNSTATED_TERMS, BaseRecipe, Section, TrainingSettings, optional


class MixSettings(Section):
    train: list[Path] = Field(min_length=1)
    validation: list[Path] = Field(default_factory=list)
    """Corpora labelled by text or by sentence, in the data folder. One that is not there is sought from here."""
    authors: list[Path] = Field(default_factory=list)
    """Author corpora, whose training authors give more human text."""
    older_generators: list[str] = Field(default_factory=list)
    """`*` is a wildcard. Every other generator counts as current, so a new one needs no entry."""
    size_exponent: float = Field(0.5, ge=0, le=1)
    """A source is drawn in proportion to its words to this power."""
    weights: dict[Literal["human"] | Family, dict[str, NonNegativeFloat]] = Field(default_factory=dict)
    """Multipliers on the sources' shares, among people and in each family. 0 leaves a source out."""
    rewritten_weight: NonNegativeFloat = 0.5
    """The multiplier on a model's rewrites of human text, which keep some of its wording."""
    cache: Path | None = None
    """A folder that keeps the cleaned corpora between runs."""
    terms: str = UNSTATED_TERMS


class TaggerSettings(Section):
    encoder: str
    """A BERT or RoBERTa encoder, or a tagger's folder to go on from."""
    layers: PositiveInt
    dropout: float | None = Field(default=None, ge=0, lt=1)


class DrawSettings(Section):
    families: dict[Family, NonNegativeFloat]
    """Their shares of the machine text."""
    spliced: float = Field(0.25, ge=0, le=1)
    """The share of windows that pass between a person and a model."""
    co_written: float = Field(0.04, ge=0, le=1)
    """The share taken from corpora labelled by sentence."""
    miner: Path | None = None
    """A folder of n-gram experts. With it, half of the human windows are the most machine-like of several."""
    candidates: PositiveInt = 6
    roughened: float = optional(0.0, ge=0, le=1)
    """The share of windows, of both labels, that are put in lower case, lose their commas or get many typos."""


class WindowSettings(DrawSettings):
    tokens: tuple[PositiveInt, PositiveInt] = (64, 144)
    """Each batch draws one length from this range."""


class TaggerRecipe(BaseRecipe):
    method: Literal["tagger"]
    seed: NonNegativeInt = 0
    model: TaggerSettings
    data: MixSettings
    windows: WindowSettings
    training: TrainingSettings


class ExpertSettings(Section):
    """One linear model, of a family's texts against all the human text."""

    family: Family
    source: str | None = None
    """Learn from this source of the family alone."""
    cost: PositiveFloat = 1.0
    """The SVM's C. A lower one regularises more."""
    smoothing: PositiveFloat = 50.0
    """Added to each n-gram's weighted count before the labels' ratio is taken, so that rare ones count for little."""
    votes: dict[Family, PositiveFloat] = Field(default_factory=dict)
    """Its weight in each family's evidence. In its own family it is 1 unless given."""


class NgramSettings(Section):
    orders: int = Field(default=2, ge=1, le=5)
    """The longest n-gram, in tokens."""
    bits: int = Field(default=20, ge=8, le=26)
    """N-grams are hashed into 2 to this power buckets."""
    experts: list[ExpertSettings] = Field(default_factory=lambda: [ExpertSettings(family=name) for name in FAMILIES])
    handicaps: dict[Family, float] = Field(default_factory=dict)
    """Taken off a family's evidence, which leaves more of the false alarms for the others to spend."""


class CalibrationSettings(Section):
    human: list[Path] = Field(min_length=1)
    machine: list[Path] = Field(default_factory=list)
    """These only feed the app's chart."""
    limit: PositiveInt | None = None
    machine_limit: PositiveInt | None = None
    """The most texts that are drawn from each source."""


class NgramRecipe(BaseRecipe):
    method: Literal["ngrams"]
    seed: NonNegativeInt = 0
    model: NgramSettings = NgramSettings()
    data: MixSettings
    calibration: CalibrationSettings


class FusionSettings(Section):
    ngrams: Path
    """A calibrated n-gram detector. It becomes the new detector's fast one."""
    tagger: Path
    tagger_shares: dict[Family, float]
    """The tagger's part in each family's evidence, from 0 to 1. The n-grams have the rest."""
    handicaps: dict[Family, float] = Field(default_factory=dict)
    """Taken off the tagger's evidence."""
    spare_below: float
    """The tagger does not read a window whose n-gram evidence is below this for every family."""
    windows: PositiveInt = 1500
    """How many human validation windows give the tagger's evidence its unit."""


class FusionRecipe(BaseRecipe):
    method: Literal["fusion"]
    seed: NonNegativeInt = 0
    model: FusionSettings
    data: MixSettings
    calibration: CalibrationSettings
