"""The network that reads sentences in their context, and gives the log-odds of a new author at each gap."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cosine_similarity, gelu, normalize
from torch.nn.utils.rnn import pack_padded_sequence, pack_sequence, pad_packed_sequence, pad_sequence

from ..models.torch.weights import read_tensors, write_tensors
from .counts import HABITS
from .layout import (
    CHANGE_CONFIG_FILE,
    CHANGE_FILE,
    COSINE_GAIN,
    HABIT_GAIN,
    REACHES,
    VECTOR_GAIN,
    VIEWS,
    ChangeConfig,
    HeadKind,
    overlapping_windows,
    shared_stems,
)
from .sentence_features import Sentence
from .stretch_weights import StretchWeights

_WINDOWS_AT_ONCE = 32
_SIMILARITIES = 4
_FIRST_ODDS = -1.5


class ChangeHead(torch.nn.Module):
    """Compares the two sides of each gap at several reaches, and then reads the gaps in order, both ways.

    It is told whether a window is PAN's, since forum posts nearly always change author and essays seldom do.
    """

    offset: torch.Tensor
    scale: torch.Tensor
    kind: HeadKind = "comparing"

    def __init__(self, dimensions: int, width: int, dropout: float = 0.0, in_context: bool = False) -> None:
        super().__init__()
        self.width, self.in_context, self.pan_threshold = width, in_context, 0.5
        self.stretches: StretchWeights | None = None
        self.register_buffer("offset", torch.zeros(len(VIEWS), dimensions))
        self.register_buffer("scale", torch.ones(len(VIEWS), dimensions))
        self.dropout = torch.nn.Dropout(dropout)
        self._add_layers(dimensions, width)

    def _add_layers(self, dimensions: int, width: int) -> None:
        self.project = torch.nn.Linear(len(VIEWS) * dimensions, width // 2)
        self.project_habits = torch.nn.Linear(HABITS, width // 2)
        described = width // 2 + HABITS
        compared = _SIMILARITIES * (len(REACHES) ** 2 + 2)
        self.gap = torch.nn.Linear(6 * described + compared + 1, width)
        self.context = torch.nn.GRU(width, width // 2, num_layers=2, bidirectional=True, batch_first=True)
        self.mix = torch.nn.Linear(2 * width, width)
        self.odds = torch.nn.Linear(width, 2)

    @torch.no_grad()
    def standardise(self, sentences: Sequence[Sentence]) -> None:
        vectors = torch.stack([sentence.vectors for sentence in sentences]).float()
        self.offset.copy_(vectors.mean(dim=0))
        self.scale.copy_(vectors.std(dim=0).clamp_min(1e-3))

    def forward(self, windows: Sequence[Sequence[Sentence]], is_pan: Sequence[bool]) -> list[torch.Tensor]:
        """Each window's log-odds, one a gap."""
        device, lengths = self.offset.device, [len(window) for window in windows]
        sentences = [sentence for window in windows for sentence in window]
        vectors = (torch.stack([document.vectors for document in sentences]).to(device) - self.offset) / self.scale
        habits = torch.stack([document.habits for document in sentences]).to(device)
        learnt = self.project(self.dropout(vectors.flatten(1))) / len(VIEWS) + self.project_habits(habits)

        def padded(rows: torch.Tensor) -> torch.Tensor:
            return pad_sequence(list(rows.split(lengths)), batch_first=True)

        units = [padded(normalize(rows.float(), dim=1)) for rows in (vectors[:, 0], vectors[:, 1], learnt)]
        similarities = torch.stack([*(rows @ rows.mT for rows in units), _shared_stems(windows).to(device)], dim=1)
        left, right = _sides(torch.tensor(lengths, device=device))
        described = padded(torch.cat([self.dropout(learnt), habits], dim=1))
        differences = (right - left)[:, 2:] @ described[:, None]
        kind = torch.tensor(is_pan, device=device).view(-1, 1, 1).expand(-1, max(lengths) - 1, 1)
        parts = [
            described[:, :-1],
            described[:, 1:],
            *differences.unbind(dim=1),
            *(2 * differences.abs()).unbind(dim=1),
            4 * _compare_sides(similarities, left, right),
            kind.float(),
        ]
        gaps = self.dropout(gelu(self.gap(torch.cat(parts, dim=2))))
        packed = pack_padded_sequence(gaps, torch.tensor(lengths) - 1, batch_first=True, enforce_sorted=False)
        context, _ = pad_packed_sequence(self.context(packed)[0], batch_first=True)
        odds = self.odds(gelu(self.mix(self.dropout(torch.cat([gaps, context], dim=2))))).gather(2, kind.long())
        return [row[: length - 1, 0].float() for row, length in zip(odds, lengths, strict=True)]

    @torch.no_grad()
    def read(self, documents: Sequence[Sequence[Sentence]], is_pan: bool) -> list[torch.Tensor]:
        """Each document's log-odds. A long one is read in overlapping windows, so time grows with its length."""
        plan = [(index, *window) for index, each in enumerate(documents) for window in overlapping_windows(len(each))]
        parts: list[list[torch.Tensor]] = [[torch.zeros(0)] for _ in documents]
        for first in range(0, len(plan), _WINDOWS_AT_ONCE):
            chunk = plan[first : first + _WINDOWS_AT_ONCE]
            odds = self([documents[index][read] for index, read, _ in chunk], [is_pan] * len(chunk))
            for (index, _, kept), row in zip(chunk, odds, strict=True):
                parts[index].append(row[kept].cpu())
        return [torch.cat(rows) for rows in parts]

    def save(self, folder: Path, encoder_hash: str) -> None:
        config = ChangeConfig(
            encoder_hash=encoder_hash,
            width=self.width,
            pan_threshold=self.pan_threshold,
            in_context=self.in_context,
            kind=self.kind,
            stretches=self.stretches,
        )
        config.save(folder / CHANGE_CONFIG_FILE)
        write_tensors(folder / CHANGE_FILE, {name: value.clone() for name, value in self.state_dict().items()})

    @classmethod
    def load(cls, folder: Path, dimensions: int, encoder_hash: str) -> "ChangeHead":
        config = ChangeConfig.for_encoder(folder, encoder_hash)
        head = (cls if config.kind == cls.kind else head_class(config.kind))(
            dimensions, config.width, in_context=config.in_context
        )
        head.load_state_dict(read_tensors(folder / CHANGE_FILE, expected=head.state_dict()))
        head.pan_threshold, head.stretches = config.pan_threshold, config.stretches
        return head.eval()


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


def head_class(kind: HeadKind) -> type[ChangeHead]:
    return DirectHead if kind == "direct" else ChangeHead


def _sides(lengths: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Weights that average the sentences before and after each gap: windows x reaches x gaps x sentences."""
    position = torch.arange(int(lengths.max()), device=lengths.device)
    after = position - position[:-1, None]
    reach = torch.tensor(REACHES, device=lengths.device).view(-1, 1, 1)
    real = (position < lengths[:, None]).view(len(lengths), 1, 1, -1)
    left, right = (after <= 0) & (after > -reach) & real, (after > 0) & (after <= reach) & real
    return normalize(left.float(), p=1, dim=3), normalize(right.float(), p=1, dim=3)


def _compare_sides(similarities: torch.Tensor, left: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    """For each gap, the cosine of its sides' means at every two reaches, and each neighbour's best match across it."""
    to_left, to_right = (torch.einsum("wrgs,wvst->wvrgt", side, similarities) for side in (left, right))
    across = torch.einsum("wvrgt,wqgt->wgvrq", to_left, right)
    left_size, right_size = (
        torch.einsum("wvrgt,wrgt->wgvr", each, side).clamp_min(1e-3).sqrt()
        for each, side in ((to_left, left), (to_right, right))
    )
    cosines = across / (left_size[..., None] * right_size[..., None, :])
    backward = (similarities[:, :, 1:] * (left[:, -1:] > 0)).amax(dim=3)
    forward = (similarities[:, :, :-1] * (right[:, -1:] > 0)).amax(dim=3)
    return torch.cat([cosines.flatten(2), backward.mT, forward.mT], dim=2)


def _shared_stems(windows: Sequence[Sequence[Sentence]]) -> torch.Tensor:
    longest = max(map(len, windows))
    return torch.from_numpy(np.stack([shared_stems([each.stems for each in window], longest) for window in windows]))
