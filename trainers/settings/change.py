"""The recipes for style change: the shipped model's, and the punctuation paper's two stages."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from lusr_core.changes.layout import HeadKind
from lusr_core.models.config import AdapterConfig, Layers
from lusr_core.text.markers import Marker

from .common import UNSTATED_TERMS, BaseRecipe, EncoderSettings, Section, TrainingSettings, optional

Sentences = Annotated[int, Field(ge=6)]


class Focus(Section):
    """Extra steps on one level alone. Among easier documents, the cues of a hard one are learnt slowly."""

    level: str
    after_step: NonNegativeInt
    steps: PositiveInt


class PanSettings(Section):
    train: Path
    validation: Path
    """JSON Lines or PAN's folders, relative to the data folder."""
    limits: dict[str, PositiveInt] = {}
    """Training documents, by level. By default, all."""
    in_turn: bool = optional(False)
    """Take every document once an epoch. Otherwise they are drawn at random, the levels alike."""
    focus: Focus | None = optional()
    validation_limit: PositiveInt | None = None
    terms: str = UNSTATED_TERMS


class ChangeModel(Section):
    encoder: str
    adapter: AdapterConfig | None = optional()
    """With one, the encoder is tuned and reads sentences in their context. Without, it stays frozen and reads each
    sentence alone, and once however often it is drawn, which suits a CPU."""
    layers: Layers | None = optional()
    head: HeadKind = optional("comparing")
    """A tuned encoder learns faster through the direct one."""
    width: int = Field(default=128, ge=4, multiple_of=2)
    dropout: float = Field(default=0.2, ge=0, lt=1)
    encoder_dropout: float | None = optional(ge=0, lt=1)
    """For a tuned encoder. By default, the backbone's own."""
    cache: Path | None = None
    """A folder in which to keep a frozen encoder's vectors between runs."""


class ProseSettings(Section):
    """One-author documents and splices. Limits are for each source."""

    train: Path | list[Path]
    validation: Path | list[Path]
    """Labelled corpora."""
    authors: list[Path] = []
    essays: list[Path] = optional([])
    """Labelled corpora in which each human text has a writer of its own, and many share a subject."""
    hybrid: list[Path] = optional([])
    """Documents with a label for each sentence."""
    semantic_encoder: str = "sbert"
    """Pairs the authors' texts by subject. Any `--detector` that is an encoder."""
    solo_limit: PositiveInt = 10
    twin_limit: PositiveInt = 50
    lone_limit: NonNegativeInt = optional(0)
    """Machine texts with no human text in their group. Each is joined to the human text nearest in subject."""
    author_limit: PositiveInt = 200
    texts_of_an_author: PositiveInt = optional(3)
    text_sentences: tuple[Sentences, Sentences, Sentences] = optional((30, 18, 10))
    """The most that are kept of a text that stands alone, of one in a person-and-model pair, and of an author's."""
    most_sentences: int | None = optional(ge=8)
    """A document is cut to between a third of this and all of it, around a change."""
    source_weights: dict[str, NonNegativeFloat] = {}
    """Multipliers on a source's limits."""
    validation_share: PositiveFloat = 0.2
    """The validation corpus's limits, as a share of these."""


class Mixture(Section):
    """How often each kind of document is drawn."""

    pan: NonNegativeFloat = 0.6
    one_author: NonNegativeFloat = 0.18
    machine_splice: NonNegativeFloat = 0.18
    author_splice: NonNegativeFloat = 0.04
    insertion: NonNegativeFloat = optional(0)
    several_hands: NonNegativeFloat = optional(0)
    hybrid: NonNegativeFloat = optional(0)


class ChangeRecipe(BaseRecipe):
    method: Literal["change"]
    seed: NonNegativeInt = 0
    model: ChangeModel
    data: PanSettings
    prose: ProseSettings
    mixture: Mixture = Mixture()
    training: TrainingSettings


class StretchSettings(Section):
    first_stage: str
    """Weights from a change recipe."""
    networks: PositiveInt = 4
    width: PositiveInt = 16
    penalty: PositiveFloat = 0.1


class DocumentCounts(Section):
    one_author: int = Field(ge=50)
    long_one_author: NonNegativeInt = 0
    machine_splice: int = Field(ge=10)
    author_splice: NonNegativeInt = 0
    insertion: NonNegativeInt = 0
    several_hands: NonNegativeInt = 0
    hybrid: NonNegativeInt = 0
    hand_pairs: int = Field(default=1500, ge=10)
    """Pairs of segments by one hand, and as many by two, to fit the grouping."""


class StretchRecipe(BaseRecipe):
    """Of `prose`, it uses the `train` corpora and the validation authors."""

    method: Literal["stretches"]
    seed: NonNegativeInt = 0
    model: StretchSettings
    prose: ProseSettings
    documents: DocumentCounts


class LevelSettings(Section):
    train: Path
    validation: Path
    level: str
    validation_limit: PositiveInt | None = None
    """In documents."""


class PretrainingSettings(Section):
    marker: Marker
    pairs: int = Field(default=2000, ge=4, multiple_of=2)
    temperature: PositiveFloat = 0.2


class PunctuationRecipe(BaseRecipe):
    method: Literal["punctuation"]
    seed: NonNegativeInt = 0
    model: EncoderSettings
    data: LevelSettings
    pretraining: PretrainingSettings
    training: TrainingSettings


class PairModel(EncoderSettings):
    frozen_layers: NonNegativeInt = 0
    """The lowest layers stay as they are, and the embeddings with them."""


class PairRecipe(BaseRecipe):
    method: Literal["sentence-pairs"]
    seed: NonNegativeInt = 0
    model: PairModel
    data: LevelSettings
    training: TrainingSettings
