"""Reference texts for every range of lengths: whole texts, excerpts of longer ones, and joined shorter ones."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ..signals.interface import Passage
from ..text.sentences import split_sentences
from ..text.windows import count_words
from .statistics import word_count

Scored = Sequence[Passage]

# Joined texts vary less than real long ones, so they only make up a shortage.
_ENOUGH_WITHOUT_JOINING = 200
_OVERSHOOT = 1.25


@dataclass(frozen=True)
class ReferenceText:
    passages: Scored
    excerpts: Sequence[Scored] = ()
    """Scored on their own, for lengths that whole windows cannot make up."""
    author: str | None = None


def cut_excerpt(text: str, words: int) -> str:
    """From the start of any sentence, the same one each time, to the end of one if that comes soon after `words`."""
    sentences = [text[start:end].split() for start, end in split_sentences(text)]
    remaining, starts = count_words(text), 0
    while starts < len(sentences) and remaining >= words:
        remaining -= len(sentences[starts])
        starts += 1
    taken: list[str] = []
    for sentence in sentences[random.Random(f"{words}{text}").randrange(max(starts, 1)) :]:
        taken += sentence
        if len(taken) >= words:
            break
    return " ".join(taken if len(taken) <= _OVERSHOOT * words else taken[:words])


def texts_of_length(texts: Sequence[ReferenceText], low: int, high: float) -> list[Scored]:
    """Texts of `low` to `high` words. No reference text is in more than one, or it would count twice."""
    found: list[Scored] = []
    by_author: dict[str, list[Scored]] = defaultdict(list)
    for text in texts:
        words = word_count(text.passages)
        if words >= high:
            ready = [excerpt for excerpt in text.excerpts if low <= word_count(excerpt) < high]
            found.append(ready[0] if ready else _some_windows(text.passages, low))
        elif words >= low:
            found.append(text.passages)
        elif text.author:
            by_author[text.author].append(text.passages)
    if len(found) < _ENOUGH_WITHOUT_JOINING:
        joined = ([passage for text in own for passage in text] for own in by_author.values())
        found += [_some_windows(passages, low) for passages in joined if word_count(passages) >= low]
    return found


def _some_windows(passages: Scored, words: int) -> Scored:
    """The fewest consecutive windows that hold this many words, from anywhere. The words seed the draw."""
    last_start = len(passages) - len(_first_windows(passages[::-1], words))
    start = random.Random(f"{words}{passages[0].text}").randint(0, last_start)
    return _first_windows(passages[start:], words)


def _first_windows(passages: Scored, words: int) -> Scored:
    for count, passage in enumerate(passages, start=1):
        words -= passage.words
        if words <= 0:
            return passages[:count]
    return passages
