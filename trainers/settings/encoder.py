"""The recipe of the shared encoder, which gives both each sentence's evidence and the style vector."""

from pathlib import Path
from typing import Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from lusr_core.models.config import AdapterConfig

from .common import BaseRecipe, EncoderSettings, Section, TrainingSettings
from .sentences import DrawSettings, MixSettings


class SharedModel(EncoderSettings):
    adapter: AdapterConfig
    head: Literal["sphere", "linear"] = "sphere"
    """The paper's DeepSVDD with InfoNCE, or cross-entropy on a linear head."""
    projection: PositiveInt = 128
    """The dimensions of the sphere."""


class SharedWindows(DrawSettings):
    words: tuple[PositiveInt, PositiveInt] = (15, 100)
    """Each window grows by whole sentences, until it has a number of words from this range."""
    workers: NonNegativeInt = 0
    """Processes that draw and tokenise batches ahead of the step. A GPU needs several."""


class WriterSettings(Section):
    train: list[Path] = Field(default_factory=list)
    validation: list[Path] = Field(min_length=1)
    """Labelled corpora that are already split by author."""
    authors: list[Path] = Field(default_factory=list)
    """Corpora that are not. Only their training authors are read."""
    cells: PositiveInt = 2
    size: int = Field(3, ge=2)
    """A cell is this many writers of one source and subject, with a window from each of two texts."""
    words: tuple[PositiveInt, PositiveInt] = (30, 80)


class TransferSettings(Section):
    """Sources that are never trained on, for the learning curve. They do not choose which weights are kept."""

    corpora: list[Path] = Field(default_factory=list)
    human: PositiveInt = 400
    machine: PositiveInt = 80
    """Windows of each source, and of each family in it."""
    words: PositiveInt = 80


class SharedLoss(Section):
    temperature: PositiveFloat = 0.1
    """Of the sphere's InfoNCE."""
    style_temperature: PositiveFloat = 0.07
    writer_weight: NonNegativeFloat = 0.2
    generator_weight: NonNegativeFloat = 0.1


class EncoderRecipe(BaseRecipe):
    method: Literal["encoder"]
    seed: NonNegativeInt = 0
    model: SharedModel
    data: MixSettings
    windows: SharedWindows
    writers: WriterSettings
    transfer: TransferSettings = TransferSettings()
    loss: SharedLoss = SharedLoss()
    training: TrainingSettings
