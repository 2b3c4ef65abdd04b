"""Recipes for the signals that score sentences: the n-gram experts and the tagger."""

from pathlib import Path
from typing import Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt

from ..signals.families import Family
from .settings import UNSTATED_TERMS, BaseRecipe, Section, TrainingSettings


class MixSettings(Section):
    train: list[Path] = Field(min_length=1)
    validation: list[Path] = []
    """Corpora labelled by text or by sentence, in the data folder. One that is not there is sought from here."""
    authors: list[Path] = []
    """Author corpora, whose training authors give more human text."""
    older_generators: list[str] = []
    """`*` is a wildcard. Every other generator counts as current, so a new one needs no entry."""
    size_exponent: float = Field(0.5, ge=0, le=1)
    """A source is drawn in proportion to its words to this power."""
    weights: dict[Literal["human"] | Family, dict[str, NonNegativeFloat]] = {}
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


class WindowSettings(Section):
    tokens: tuple[PositiveInt, PositiveInt] = (64, 144)
    """Each batch draws one length from this range."""
    families: dict[Family, NonNegativeFloat]
    """Their shares of the machine text."""
    spliced: float = Field(0.25, ge=0, le=1)
    """The share of windows that pass between a person and a model."""
    co_written: float = Field(0.04, ge=0, le=1)
    """The share taken from corpora labelled by sentence."""


class TaggerRecipe(BaseRecipe):
    method: Literal["tagger"]
    seed: NonNegativeInt = 0
    model: TaggerSettings
    data: MixSettings
    windows: WindowSettings
    training: TrainingSettings
