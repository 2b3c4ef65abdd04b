"""The settings of contrastive training for the style encoder."""

from pathlib import Path

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from .common import UNSTATED_TERMS, Section, optional


class ContrastData(Section):
    authors: list[Path] = Field(min_length=1)
    """Corpora with author ids, which are split by a hash of each id."""
    essays: list[Path] = Field(default_factory=list)
    """Corpora whose human texts have no ids. Each text counts as a writer, so it is for training alone."""
    train: list[Path] = Field(min_length=1)
    validation: list[Path] = Field(min_length=1)
    """Labelled corpora, for their generators."""
    source_weights: dict[str, NonNegativeFloat] = Field(default_factory=dict)
    size_exponent: float = Field(0.4, ge=0, le=1)
    passage_words: tuple[PositiveInt, PositiveInt] = (40, 90)
    cells: PositiveInt = 3
    """A cell is several writers of one source and subject, with two passages each."""
    writers: int = Field(6, ge=2)
    swapped_words: float = optional(0.0, ge=0, le=1)
    """The share of the writers' uncommon words that are swapped for others in training, to hide their subjects."""
    rule_pairs: NonNegativeInt = 8
    paraphrase_pairs: int = optional(4, ge=4, multiple_of=2)
    terms: str = UNSTATED_TERMS


class ContrastLoss(Section):
    generator_weight: NonNegativeFloat = 0.5
    rule_weight: NonNegativeFloat = 0.3
    paraphrase_weight: NonNegativeFloat = 0.15
    temperature: PositiveFloat = 0.07
