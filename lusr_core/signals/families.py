"""The kinds of machine text that get evidence of their own: they do not all lie on one side of human writing."""

from typing import Annotated, Literal, get_args

from pydantic import Field

Family = Literal["current", "older", "reworded"]
FAMILIES: tuple[Family, ...] = get_args(Family)
HUMAN = "human"

PerFamily = Annotated[list[float], Field(min_length=len(FAMILIES), max_length=len(FAMILIES))]
"""In the order of FAMILIES."""
