"""Recipes: validated TOML that is also a run's record."""

import tomllib
from pathlib import Path
from typing import Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from ..encoder.weights import AdapterConfig
from ..errors import InputError
from ..storage import describe_invalid


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class ModelSettings(_Section):
    encoder: str
    """A hub name or a folder, LUSR weights included."""
    adapter: AdapterConfig | None = None
    """Without one, the whole encoder above its embedding layer is fine-tuned."""
    projection: PositiveInt = 128
    dropout: float | None = Field(None, ge=0, lt=1)


class DataSettings(_Section):
    train: Path
    validation: Path
    """Both are relative to the data folder that the run is given."""
    window_words: tuple[PositiveInt, PositiveInt] = (50, 120)
    """Each batch draws one window length from this range, for both labels."""
    size_exponent: float = Field(0.5, ge=0, le=1)
    """A source is drawn in proportion to its size to this power: 0 treats sources alike, 1 treats rows alike."""
    human_weights: dict[str, NonNegativeFloat] = {}
    machine_weights: dict[str, NonNegativeFloat] = {}
    """Multipliers on the sources' shares."""
    variant_weights: dict[str, NonNegativeFloat] = {}
    """Multipliers on kinds of machine text. 0 leaves a kind out."""
    terms: str = "See the terms of the training corpora."
    """The terms of use that the data passes on to the weights, for the model card."""

    @model_validator(mode="after")
    def _range_ascends(self) -> Self:
        if self.window_words[0] > self.window_words[1]:
            raise ValueError("window_words must be [shortest, longest]")
        return self


class LossSettings(_Section):
    sphere_weight: NonNegativeFloat = 1.0
    contrastive_weight: NonNegativeFloat = 1.0
    temperature: PositiveFloat = 0.07


class TrainingSettings(_Section):
    steps: PositiveInt | None = None
    epochs: PositiveInt | None = None
    batch_size: int = Field(ge=4, multiple_of=2)
    """Windows for each process in each pass; half are human."""
    accumulation: PositiveInt = 1
    learning_rate: PositiveFloat
    warmup_steps: NonNegativeInt = 0
    weight_decay: NonNegativeFloat = 0.01
    max_gradient_norm: PositiveFloat = 1.0
    precision: Literal["auto", "fp32", "bf16", "fp16"] = "auto"
    gradient_checkpointing: bool = False
    centre_windows: int = Field(512, ge=4, multiple_of=2)
    validation_batches: PositiveInt = 32
    validate_every: PositiveInt | None = None
    """In steps; once an epoch by default."""
    patience: PositiveInt = 3
    """Stop after this many validations without a lower loss."""
    checkpoint_every: PositiveInt = 100

    @model_validator(mode="after")
    def _has_one_length(self) -> Self:
        if (self.steps is None) == (self.epochs is None):
            raise ValueError("give either steps or epochs")
        return self


class DetectorRecipe(_Section):
    method: Literal["deepsvdd"]
    seed: NonNegativeInt = 0
    model: ModelSettings
    data: DataSettings
    loss: LossSettings = LossSettings()
    training: TrainingSettings


def read_recipe(path: Path) -> DetectorRecipe:
    try:
        return DetectorRecipe.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except OSError as error:
        raise InputError(f"Cannot read the recipe {path}: {error.strerror}.") from error
    except ValidationError as error:
        raise InputError(f"The recipe {path} is not valid: {describe_invalid(error)}.") from error
    except ValueError as error:
        raise InputError(f"The recipe {path} is not valid TOML: {error}.") from error
