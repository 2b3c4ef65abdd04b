"""Typing slips, for both labels, so that neither a clean text nor a sloppy one gives its writer away."""

import random

_MOST_WORDS = 0.06


def add_slips(text: str, generator: random.Random) -> str:
    words = text.split()
    for _ in range(generator.randint(1, max(1, round(_MOST_WORDS * len(words))))):
        place = generator.randrange(len(words))
        words[place] = _slip(words[place], generator)
    return " ".join(" ".join(words).split()) or text


def _slip(word: str, generator: random.Random) -> str:
    at = generator.randrange(max(1, len(word) - 1))
    before, letter, following, after = word[:at], word[at : at + 1], word[at + 1 : at + 2], word[at + 2 :]
    slips = {
        before + following + letter + after,
        before + following + after,
        before + 2 * letter + following + after,
        word.lower(),
        word.replace("'", "").rstrip(",."),
        word if word[-1:] in ",.?!" else f"{word},",
        word if len(word) > 3 else "",
    }
    return generator.choice(sorted(slips - {word}) or [word])
