"""The settings of `lusr paraphrase`. The defaults for sampling are the LUSR paper's (section 4)."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveFloat, PositiveInt, ValidationError

from lusr_core.errors import InputError
from lusr_core.storage import describe_invalid

from ..settings.recipe import read_toml

Diversity = Literal[0, 20, 40, 60, 80, 100]


class DipperSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    lexical_diversity: Diversity
    order_diversity: Diversity
    sentences: PositiveInt = 3
    """How many are paraphrased at a time."""


class ParaphraseRecipe(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    model: str = "HuggingFaceTB/SmolLM2-360M-Instruct"
    tokenizer: str | None = None
    """For a model that is published without one."""
    attack: bool = False
    """Paraphrase machine texts into a labelled corpus, in place of human texts into pairs."""
    prompt: str = Field(
        "Rewrite the text below in different words. Keep its meaning, and reply with the rewrite alone.\n\n{text}",
        pattern=r"\{text\}",
    )
    dipper: DipperSettings | None = None
    """DIPPER's control codes, in place of the prompt."""
    count: PositiveInt = 5
    top_p: float = Field(0.9, gt=0, le=1)
    temperature: PositiveFloat = 0.7
    max_words: PositiveInt = 400
    """A longer text is cut at a sentence's end."""
    batch_size: PositiveInt = 4
    seed: NonNegativeInt = 0


def read_paraphrase_recipe(path: Path | None, **overrides: Any) -> ParaphraseRecipe:
    given = {name: value for name, value in overrides.items() if value is not None}
    try:
        return ParaphraseRecipe.model_validate((read_toml(path) if path else {}) | given)
    except ValidationError as error:
        raise InputError(f"The paraphrase settings are not valid: {describe_invalid(error)}.") from error
