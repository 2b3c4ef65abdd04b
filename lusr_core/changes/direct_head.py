"""A shallow head for a tuned encoder, which compares the two sides of a gap by itself."""

from collections.abc import Sequence

import torch
from torch.nn.functional import cosine_similarity, gelu
from torch.nn.utils.rnn import pack_sequence, pad_packed_sequence

from ..text.habits import HABITS
from .head import ChangeHead
from .layout import COSINE_GAIN, HABIT_GAIN, VECTOR_GAIN, VIEWS
from .sentence_features import Sentence

_FIRST_ODDS = -1.5


class DirectHead(ChangeHead):
    """The encoder learns several times as fast through this as through `ChangeHead`'s comparisons."""

    kind = "direct"

    def _add_layers(self, dimensions: int, width: int) -> None:
        self.gap = torch.nn.Linear((len(VIEWS) + 1) * dimensions + 2 * HABITS, width)
        self.products = torch.nn.Linear(dimensions, width)
        self.differences = torch.nn.Linear(HABITS + 2, width)
        self.context = torch.nn.GRU(width, width // 2, bidirectional=True)
        self.odds = torch.nn.Linear(2 * width, 2)
        torch.nn.init.constant_(self.odds.bias, _FIRST_ODDS)

    def forward(self, windows: Sequence[Sequence[Sentence]], is_pan: Sequence[bool]) -> list[torch.Tensor]:
        gaps = list(map(self._gaps, windows, is_pan))
        context, _ = pad_packed_sequence(self.context(pack_sequence(gaps, enforce_sorted=False))[0], batch_first=True)
        return [
            self.odds(torch.cat([own, around[: len(own)]], dim=1))[:, int(kind)].float()
            for own, around, kind in zip(gaps, context, is_pan, strict=True)
        ]

    def _gaps(self, window: Sequence[Sentence], is_pan: bool) -> torch.Tensor:
        vectors = torch.stack([sentence.vectors for sentence in window]).to(self.offset.device)
        vectors = self.dropout((vectors - self.offset) / self.scale)
        habits = torch.stack([sentence.habits for sentence in window]).to(self.offset.device)
        before, after = vectors[:-1, 0], vectors[1:, 0]
        sides = torch.cat([before, vectors[1:].flatten(1), HABIT_GAIN * habits[:-1], HABIT_GAIN * habits[1:]], dim=1)
        cosines = COSINE_GAIN * cosine_similarity(before, after)[:, None]
        differences = torch.cat([habits.diff(dim=0).abs(), cosines, torch.full_like(cosines, is_pan)], dim=1)
        return gelu(VECTOR_GAIN * (self.gap(sides) + self.products(before * after)) + self.differences(differences))
