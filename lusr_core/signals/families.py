"""The kinds of machine text that get evidence of their own: they do not all lie on one side of human writing."""

from typing import Literal, get_args

Family = Literal["current", "older", "reworded"]
FAMILIES: tuple[Family, ...] = get_args(Family)
HUMAN = "human"

PerFamily = tuple[float, float, float]
"""In the order of FAMILIES."""
