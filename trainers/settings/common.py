"""The settings that every method's recipe shares."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from lusr_core.models.config import AdapterConfig, Layers

UNSTATED_TERMS = "See the terms of the training corpora."
LEAST_OVERLAP = 0.2
"""Of their words, which a text and its paraphrase must share."""


def optional(default: Any = None, **limits: Any) -> Any:
    """A setting that a record names only where it is used, so that checkpoints without it still match."""
    return Field(default, exclude_if=lambda value: value == default, **limits)


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class EncoderSettings(Section):
    encoder: str
    """A hub name or a folder, LUSR weights included."""
    adapter: AdapterConfig | None = None
    """Without one, the whole encoder above its embedding layer is fine-tuned."""
    layers: Layers | None = optional()
    """The layers to pool. By default the last, or those of the LUSR weights that the run starts from."""
    dropout: float | None = Field(default=None, ge=0, lt=1)


class TrainingSettings(Section):
    steps: PositiveInt | None = None
    epochs: PositiveInt | None = None
    batch_size: int = Field(ge=4, multiple_of=2)
    """Windows or pairs for each process in each pass."""
    accumulation: PositiveInt = 1
    learning_rate: PositiveFloat
    warmup_steps: NonNegativeInt = 0
    weight_decay: NonNegativeFloat = 0.01
    max_gradient_norm: PositiveFloat = 1.0
    precision: Literal["auto", "fp32", "bf16", "fp16"] = "auto"
    int8: bool = optional(False)
    """Multiply by an adapter's frozen layers in int8. It applies to fp32 on a CPU."""
    gradient_checkpointing: bool = False
    centre_windows: int = Field(512, ge=4, multiple_of=2)
    validation_batches: PositiveInt = 32
    validate_every: PositiveInt | None = None
    """In steps; once an epoch by default."""
    patience: PositiveInt = 3
    """Stop after this many validations without a lower loss."""
    checkpoint_every: PositiveInt = 100
    keep_steps: list[PositiveInt] = optional([])
    """After each of these steps, validate, and keep the weights in a folder `step-N` of their own."""
    average_steps: PositiveInt | None = optional()
    """Validate and keep a moving average of the weights, over about this many steps."""
    start_from: Path | None = optional()
    """Another run's `snapshot` folder, whose weights and heads this run starts with, to try a change of recipe."""

    @model_validator(mode="after")
    def _has_one_length(self) -> Self:
        if (self.steps is None) == (self.epochs is None):
            raise ValueError("give either steps or epochs")
        return self


class BaseRecipe(Section):
    def as_record(self) -> dict[str, Any]:
        return self.model_dump(mode="json")
