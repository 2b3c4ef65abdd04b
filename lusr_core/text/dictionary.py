"""English words, loaded only for a text that needs mending."""

from collections.abc import Mapping
from functools import cache

from spellchecker import SpellChecker


@cache
def dictionary() -> Mapping[str, int]:
    """In lower case, each with how often it is used."""
    return dict(SpellChecker(language="en").word_frequency.dictionary)
