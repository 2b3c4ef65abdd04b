"""Thresholds that known human texts exceed at no more than a stated rate, in every population."""

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TypeVar

from ..errors import CalibrationError

Item = TypeVar("Item")

Populations = dict[str, list[float]]
"""The scores of each kind of human writer, by name."""

SMALLEST_POPULATION = 50
"""A smaller one only counts towards the pooled threshold, since its own would be little more than chance."""


def texts_needed(rate: float) -> int:
    """The fewest human texts that can support a false-alarm rate."""
    if not 0 < rate <= 0.5:
        raise CalibrationError(f"The false-alarm rate is a share above 0 and at most 0.5 (0.01 is 1%), not {rate}.")
    return math.ceil(1 / Fraction(str(rate))) - 1


def check_enough(texts: int, rate: float, kind: str = "human texts") -> None:
    """Raise unless this many reference texts can support the rate. `kind` names them in the message."""
    if texts < texts_needed(rate):
        raise CalibrationError(
            f"A false-alarm rate of {100 * rate:g}% needs at least {texts_needed(rate)} {kind}, "
            f"and the calibration has {texts}."
        )


def conformal_threshold(scores: Sequence[float], rate: float) -> float:
    """A new text like these exceeds this with probability at most `rate`. If they are too few, their highest."""
    rank = math.ceil((len(scores) + 1) * (1 - Fraction(str(rate))))
    return sorted(scores)[min(rank, len(scores)) - 1]


def population_threshold(populations: Populations, rate: float, stand_ins: Sequence[Populations] = ()) -> float:
    """The highest threshold that the pooled scores or any population needs, so that an easy one cannot lower it.

    Args:
        populations: The reference scores.
        rate: The false-alarm rate to keep.
        stand_ins: Other scores of the same populations, such as those of shorter texts. A population that is too
            small or absent in `populations` takes the last of these in which it is large enough.
    """
    sizeable = {
        name: scores
        for offered in (*stand_ins, populations)
        for name, scores in offered.items()
        if len(scores) >= SMALLEST_POPULATION
    }
    return max(conformal_threshold(scores, rate) for scores in [pooled(populations), *sizeable.values()])


def pooled(populations: Populations) -> list[float]:
    """Every population's scores together."""
    return [score for scores in populations.values() for score in scores]


def by_population(human: Mapping[str, Iterable[Item]] | Iterable[Item]) -> Mapping[str, Iterable[Item]]:
    """Texts that come without populations are one."""
    return human if isinstance(human, Mapping) else {"human": human}
