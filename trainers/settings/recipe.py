"""Recipes: validated TOML that is also a run's record."""

import tomllib
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from lusr_core.errors import InputError
from lusr_core.models.config import AdapterConfig
from lusr_core.storage import describe_invalid

from .change import ChangeRecipe, PairRecipe, PunctuationRecipe, StretchRecipe
from .common import UNSTATED_TERMS, BaseRecipe, EncoderSettings, Section, TrainingSettings, optional
from .contrast import ContrastData, ContrastLoss
from .encoder import EncoderRecipe
from .sentences import FusionRecipe, NgramRecipe, TaggerRecipe


class ModelSettings(EncoderSettings):
    projection: PositiveInt = 128


class InversionModels(EncoderSettings):
    semantic: Literal["frozen", "trainable", "none"] = "frozen"
    semantic_encoder: str
    """A sentence-transformers model. If trainable, it is tuned as the style encoder is: by an adapter or in full."""
    decoder: str
    decoder_adapter: AdapterConfig
    centre_style: bool = False
    """Give the decoder each style vector less its batch's mean. Without this, a short run at a high learning rate
    makes every vector the same, to serve the decoder as a prompt."""
    sampled_vocabulary: PositiveInt | None = optional()
    """In training, compute logits only for the batch's own tokens, this many common ones and as many others at
    random. Validation always uses the whole vocabulary."""


class DataSettings(Section):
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
    authors: list[Path] = optional([])
    """Author corpora, whose training authors give more human text."""
    held_out_sources: list[str] = optional([])
    held_out_generators: list[str] = optional([])
    """Neither trained nor validated on. `*` is a wildcard, and case is ignored."""
    paired: float = optional(0.0, ge=0, le=1)
    """The chance that a human window's partner comes from its own prompt, where there is such a machine text."""
    noise: float = optional(0.0, ge=0, le=1)
    """The share of windows, of both labels, that get typing slips."""
    graded_edits: bool = optional(False)
    """A model's edit of a human text counts as machine text only as far as its wording is new."""
    terms: str = UNSTATED_TERMS
    """The terms of use that the data passes on to the weights, for the model card."""

    @model_validator(mode="after")
    def _range_ascends(self) -> Self:
        if self.window_words[0] > self.window_words[1]:
            raise ValueError("window_words must be [shortest, longest]")
        return self


class PairSettings(Section):
    train: Path
    validation: Path
    paraphrasers: list[str] = []
    """Keep only the pairs by these paraphrasers; `*` is a wildcard. By default, all."""
    max_words: PositiveInt = 128
    """A longer text is cut at a sentence's end, and its paraphrase at the same share."""
    repair: bool = True
    """Remove chat preambles and tokenised punctuation from both sides."""
    size_exponent: float = Field(1.0, ge=0, le=1)
    in_turn: bool = optional(False)
    """Take every training pair once an epoch, in a shuffled order, and not by drawing from the sources."""
    terms: str = UNSTATED_TERMS


class VoiceSettings(Section):
    """Contrast between passages: those of one document, author or generator belong together."""

    train: list[Path] = Field(min_length=1)
    validation: list[Path] = Field(min_length=1)
    """Labelled corpora."""
    authors: list[Path] = []
    """Author corpora, which are split by a hash of each author's id."""
    cells: PositiveInt = 4
    """Cells in a batch. A cell is four voices from one source and domain, with two passages each."""
    passage_words: tuple[PositiveInt, PositiveInt] = (20, 80)
    size_exponent: float = Field(0.4, ge=0, le=1)
    source_weights: dict[str, NonNegativeFloat] = {}


class InversionLoss(Section):
    """The paper's loss is the first term alone."""

    inversion_weight: NonNegativeFloat = 1.0
    paraphrase_weight: NonNegativeFloat = 0.0
    voice_weight: NonNegativeFloat = 0.0
    machine_weight: NonNegativeFloat = 0.0
    temperature: PositiveFloat = 0.1


class EpisodeSettings(Section):
    ways: int = Field(default=4, ge=2)
    """Generators in an episode, with people as one of them."""
    shots: PositiveInt = 2
    temperature: PositiveFloat = 0.1


class LossSettings(Section):
    sphere_weight: NonNegativeFloat = 1.0
    contrastive_weight: NonNegativeFloat = 1.0
    temperature: PositiveFloat = 0.07
    boundary_weight: NonNegativeFloat = optional(0.0)
    """Not the paper's: cross-entropy on which side of a fixed distance from the centre a window lies."""


class MiningSettings(Section):
    """Rounds in which the model finds the human windows that it takes most for a machine's."""

    every: PositiveInt
    """In steps."""
    candidates: PositiveInt
    kept: PositiveInt
    share: float = Field(0.25, ge=0, le=1)
    """Of a batch's human windows."""

    @model_validator(mode="after")
    def _keeps_some(self) -> Self:
        if self.kept > self.candidates:
            raise ValueError("kept must be at most candidates")
        return self


class DetectorRecipe(BaseRecipe):
    method: Literal["deepsvdd"]
    seed: NonNegativeInt = 0
    model: ModelSettings
    data: DataSettings
    loss: LossSettings = LossSettings()
    mining: MiningSettings | None = optional()
    training: TrainingSettings


class InversionRecipe(BaseRecipe):
    method: Literal["inversion"]
    seed: NonNegativeInt = 0
    model: InversionModels
    data: PairSettings
    voices: VoiceSettings | None = None
    loss: InversionLoss = InversionLoss()
    training: TrainingSettings

    @model_validator(mode="after")
    def _voices_match_their_terms(self) -> Self:
        if (self.voices is not None) != bool(self.loss.voice_weight or self.loss.machine_weight):
            raise ValueError("a [voices] section and a voice_weight or machine_weight need each other")
        if self.data.in_turn and self.loss.paraphrase_weight:
            raise ValueError("paraphrase_weight needs pairs drawn two by two from a source, so not data.in_turn")
        return self


class ContrastRecipe(BaseRecipe):
    method: Literal["contrast"]
    seed: NonNegativeInt = 0
    model: EncoderSettings
    data: ContrastData
    pairs: PairSettings
    loss: ContrastLoss = ContrastLoss()
    training: TrainingSettings


class ClassifierRecipe(BaseRecipe):
    method: Literal["classifier"]
    seed: NonNegativeInt = 0
    model: EncoderSettings
    data: DataSettings
    training: TrainingSettings


class ProtoNetRecipe(BaseRecipe):
    method: Literal["protonet"]
    seed: NonNegativeInt = 0
    model: EncoderSettings
    data: DataSettings
    episodes: EpisodeSettings = EpisodeSettings()
    training: TrainingSettings

    @model_validator(mode="after")
    def _episode_has_queries(self) -> Self:
        if self.training.batch_size // self.episodes.ways <= self.episodes.shots:
            raise ValueError("batch_size must be at least ways x (shots + 1), so that each way has a query")
        return self


Recipe = (
    DetectorRecipe
    | InversionRecipe
    | ContrastRecipe
    | ClassifierRecipe
    | ProtoNetRecipe
    | ChangeRecipe
    | PunctuationRecipe
    | PairRecipe
    | TaggerRecipe
    | EncoderRecipe
)

FittingRecipe = NgramRecipe | FusionRecipe | StretchRecipe
"""These have no steps."""

_RECIPES: dict[str, type[Recipe | FittingRecipe]] = {
    "deepsvdd": DetectorRecipe,
    "inversion": InversionRecipe,
    "contrast": ContrastRecipe,
    "classifier": ClassifierRecipe,
    "protonet": ProtoNetRecipe,
    "change": ChangeRecipe,
    "punctuation": PunctuationRecipe,
    "sentence-pairs": PairRecipe,
    "tagger": TaggerRecipe,
    "encoder": EncoderRecipe,
    "ngrams": NgramRecipe,
    "fusion": FusionRecipe,
    "stretches": StretchRecipe,
}


def read_recipe(path: Path) -> Recipe | FittingRecipe:
    content = read_toml(path)
    if str(content.get("method")) not in _RECIPES:
        raise InputError(f"The recipe {path} is not valid: method: it must be one of {', '.join(_RECIPES)}.")
    try:
        return _RECIPES[content["method"]].model_validate(content)
    except ValidationError as error:
        raise InputError(f"The recipe {path} is not valid: {describe_invalid(error)}.") from error


def read_toml(path: Path, extended_by: tuple[Path, ...] = ()) -> dict[str, Any]:
    """The file's settings, laid over those of the file that its `extends` names."""
    if path.resolve() in extended_by:
        raise InputError(f"The recipe {path} extends itself.")
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read the recipe {path}: {error.strerror}.") from error
    except ValueError as error:
        raise InputError(f"The recipe {path} is not valid TOML: {error}.") from error
    if "extends" not in content:
        return content
    return merge_settings(read_toml(path.parent / str(content.pop("extends")), (*extended_by, path.resolve())), content)


def merge_settings(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for name, value in changes.items():
        both_sections = isinstance(value, dict) and isinstance(merged.get(name), dict)
        merged[name] = merged[name] | value if both_sections else value
    return merged
