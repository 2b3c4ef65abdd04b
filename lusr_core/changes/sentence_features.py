"""Each sentence as the change head sees it, encoded alone. `in_context` encodes it among its neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from ..models.torch.style_encoder import StyleEncoder
from ..text.normalise import normalise
from .counts import content_stems, count_habits
from .layout import COMMON_TOKENS, OPENING_TOKENS, VIEWS, shortened


@dataclass(frozen=True, slots=True)
class Sentence:
    vectors: torch.Tensor
    """One row for each of `VIEWS`."""
    habits: torch.Tensor
    stems: frozenset[str]

    @classmethod
    def of(cls, text: str, vectors: torch.Tensor) -> "Sentence":
        return cls(vectors, torch.tensor(count_habits(text)), content_stems(text))


def read_sentences(encoder: StyleEncoder, texts: Sequence[str]) -> list[Sentence]:
    distinct = list(dict.fromkeys(texts))
    vectors = sentence_vectors(encoder, distinct)
    read = {text: Sentence.of(text, rows) for text, rows in zip(distinct, vectors, strict=True)}
    return [read[text] for text in texts]


def sentence_vectors(encoder: StyleEncoder, texts: Sequence[str]) -> torch.Tensor:
    """Sentences x views x dimensions, in half precision to save memory.

    Style is what the encoder pools. Training for style washes the subject out of those layers, so the subject
    comes from a low one. How a sentence opens says whether it follows from another.
    """
    sums = torch.zeros(len(texts), len(VIEWS), encoder.dimensions, device=encoder.device)
    totals = torch.zeros(len(texts), len(VIEWS), device=encoder.device)
    for batch in encoder.read_tokens([shortened(normalise(text)) for text in texts]):
        depth = len(batch.layers) - 1
        rarity = token_rarity(batch.ids)
        opening = (torch.arange(batch.ids.shape[1], device=encoder.device) <= OPENING_TOKENS).expand_as(rarity)
        weights = torch.stack([torch.ones_like(rarity), rarity, opening.float()], dim=1) * batch.mask[:, None]
        states = torch.stack([batch.style, batch.layers[depth // 3].float(), batch.layers[depth - 1].float()], dim=1)
        sums.index_add_(0, batch.owners, (weights[..., None] * states).sum(dim=2))
        totals.index_add_(0, batch.owners, weights.sum(dim=2))
    return (sums / totals[..., None]).half().cpu()


def token_rarity(ids: torch.Tensor) -> torch.Tensor:
    return (ids / COMMON_TOKENS).clamp_min(1.01).log()
