"""A projection that keeps what tells writers and generators apart, and shrinks what varies within one's work."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from lusr_core.datasets.rows import grouped
from lusr_core.models.torch.whitening import Whitening

# A writer who moves to another genre moves along these directions, though few of our writers ever do.
_GENRE_WEIGHT = 0.5
_GENERATOR_WEIGHT = 2.0
# This share of the mean variance is added to each direction's, or those that the sample barely spans would dominate.
_RIDGE = 0.3


@dataclass(frozen=True)
class Stretch:
    """Limits on the weight of a direction, in units of the variance within a voice."""

    floor: float
    """It keeps the differences that the sample was too small to find."""
    ceiling: float
    """It stops a few directions, such as that from people to machines, from drowning the rest."""


FOR_GENERATORS, FOR_WRITERS = Stretch(0.1, 100), Stretch(1, 1)


@dataclass(frozen=True)
class VoiceVectors:
    """The pooled vectors of two or more texts by one voice, in one genre."""

    genre: str
    vectors: torch.Tensor
    is_machine: bool = False


def fit_discriminant(
    authors: Sequence[VoiceVectors],
    labelled: Sequence[VoiceVectors],
    strength: float,
    stretch: Stretch = FOR_GENERATORS,
) -> Whitening:
    """`labelled` has generators, and at most one voice a genre for all its people. It may be empty."""
    people = grouped((voice for voice in (*authors, *labelled) if not voice.is_machine), lambda voice: voice.genre)
    genres = {name: _rows(own).mean(dim=0) for name, own in people.items()}
    centre, scale = torch.stack(list(genres.values())).mean(dim=0), _rows(authors).std(dim=0).clamp_min(1e-6)

    within = _within(authors)
    between = _scatter(torch.cat([voice.vectors - genres[voice.genre] for voice in authors])) - within
    for voices in filter(None, (authors, labelled)):
        if means := [genres[name] for name in dict.fromkeys(voice.genre for voice in voices) if name in genres]:
            within = within + _GENRE_WEIGHT * _scatter(torch.stack(means) - torch.stack(means).mean(dim=0))
    if labelled:
        within, between = (
            within + _within(labelled),
            between + _GENERATOR_WEIGHT * _between_generators(labelled, genres),
        )

    units = torch.outer(scale, scale)
    matrix = _stretched(within / units, between / units, strength, stretch) / scale[:, None]
    return Whitening(centre.float(), matrix.float())


def _stretched(within: torch.Tensor, between: torch.Tensor, strength: float, stretch: Stretch) -> torch.Tensor:
    variances, axes = torch.linalg.eigh(within)
    evened = (axes * (_RIDGE + variances / variances.mean()) ** (-strength / 2)) @ axes.T
    signal, axes = torch.linalg.eigh(evened @ between @ evened)
    ratios = stretch.floor + signal.clamp_min(0) / (evened @ within @ evened).diagonal().mean()
    return evened @ (axes * (ratios / (1 + ratios / stretch.ceiling)) ** (strength / 2)) @ axes.T


def _between_generators(labelled: Sequence[VoiceVectors], people: dict[str, torch.Tensor]) -> torch.Tensor:
    """Each generator is set against the people of its genre or, where there are none, against its other generators."""
    offsets, noise = [], []
    for genre, own in grouped(labelled, lambda voice: voice.genre).items():
        origin = people[genre] if genre in people else _rows(own).mean(dim=0)
        humans = sum(len(voice.vectors) for voice in own if not voice.is_machine)
        for voice in (voice for voice in own if voice.is_machine):
            offsets.append(voice.vectors.mean(dim=0) - origin)
            noise.append(1 / len(voice.vectors) + (1 / humans if humans else -1 / len(_rows(own))))
    return _scatter(torch.stack(offsets)) - _within(labelled) * sum(noise) / len(noise)


def _within(voices: Sequence[VoiceVectors]) -> torch.Tensor:
    deviations = torch.cat([voice.vectors - voice.vectors.mean(dim=0) for voice in voices]).double()
    return deviations.T @ deviations / (len(deviations) - len(voices))


def _scatter(deviations: torch.Tensor) -> torch.Tensor:
    return deviations.double().T @ deviations.double() / len(deviations)


def _rows(voices: Sequence[VoiceVectors]) -> torch.Tensor:
    return torch.cat([voice.vectors for voice in voices])
