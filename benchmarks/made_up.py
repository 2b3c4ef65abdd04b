"""Texts of any number and length, from the words of the shipped examples."""

import random
from functools import cache

from lusr_core.locations import ASSETS


@cache
def _words() -> list[str]:
    return " ".join(path.read_text(encoding="utf-8") for path in sorted(ASSETS.glob("examples/**/*.txt"))).split()


def made_up_text(seed: int, words: int) -> str:
    return " ".join(random.Random(seed).choices(_words(), k=words))
