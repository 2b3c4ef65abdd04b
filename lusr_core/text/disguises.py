"""Habits of typing that move a score and change no word. Each is undone only where it runs through a text."""

import re
from collections import Counter
from enum import Enum, auto

from .dictionary import dictionary
from .function_words import FUNCTION_WORDS

_CHATBOT_MARKER = re.compile(
    r":?contentReference\[oaicite:\d+\](?:\{index=\d+\})?|\[?oai_?cit(?:e|ation):\d+[^\s\]]*(?:[^\[\]\n]{0,200}\]\(\S+\))?\]?"
    r"|\ue200(?!entity)\w+\ue202[^\ue200\ue201]{0,500}\ue201"
    r"|(?:(?:file)?cite\s?)?(?:turn\d+(?:search|news|view|file|image|fetch|academia)\d+)+(?:L\d+-L\d+)?"
    r"|\u3010\d[\d:]*\u2020[^\u3011]{0,200}\u3011|\[(?:cite|citation|web|attached_file):\s?\d[\d,\s-]*\]|\[cite_start\]"
    r"|\[span_\d+\]\((?:start|end)_span\)|\[\^\d+\^\](?:\[\d+\])?|<grok[-:]\w+\s[^<>]{0,300}>|[?&]utm_source=(?:chatgpt\.com|openai)"
)
# Most texts have none of these, and are spared the search.
_MARKER_SIGNS = ("oai", *(f"turn{digit}" for digit in range(10)), "\ue200", "\u3010", "[", "<grok", "utm_")
_NAMED_ENTITY = re.compile(r'\ue200entity\ue202\["[^"]*", ?"([^"]*)"[^\ue201]{0,300}\ue201')

_STAND_INS = str.maketrans("I10", "llo")
_STAND_IN = re.compile(r"[I10](?<=[a-z][I10])")
_WORD = re.compile(r"[A-Za-z10]+(?:'[A-Za-z10]+)?")
_FEWEST_DISGUISED_WORDS = 3

_TIGHT_STOP = re.compile(r"[,;](?=[A-Za-z])(?<=[\w)].)|[.!?:](?=[A-Za-z](?!\.))(?<=[\w)][\w)].)")
_SPACED_STOP = re.compile(r"[,;.!?:]\s")
_ADDRESS = re.compile(r"[@/\\_=]|www\.|\w\(|\.(?:com|org|net|edu|gov|io|co|[a-z]{0,2}[xf]|txt|py|js|md|html?)\b")
_FEWEST_TIGHT_STOPS = 5
# A full stop before a small letter is usually part of a name in a program.
_MOST_IN_NAMES = 0.7

# Longer than a title or a shout.
_CAPITALISED_RUN = re.compile(r"(?<!\S)(?:[^\sa-zA-Z]*[A-Z]\S*(?:\s+[^\sa-zA-Z]+(?!\S))*(?:\s+|\Z)){25,}+")
_SENTENCE_START = re.compile(r"(?:^|[.!?][\"')]*\s|\n\n)[\s\"'(#*-]{0,9}[a-z]|\bi\b(?!\.e)")
_FUNCTION_WORDS_IN_SENTENCES = 0.2


class Disguise(Enum):
    CHATBOT_MARKER = auto()
    LOOK_ALIKE = auto()
    MISSING_SPACE = auto()
    CAPITALS = auto()


def undisguised(text: str, found: Counter[Disguise]) -> str:
    """What is mended is added to `found`."""
    for disguise, mend in zip(
        Disguise, (_without_markers, _with_letters, _with_spaces, _in_sentence_case), strict=True
    ):
        text, count = mend(text)
        found[disguise] += count
    return text


def _without_markers(text: str) -> tuple[str, int]:
    if not any(sign in text for sign in _MARKER_SIGNS):
        return text, 0
    text, names = _NAMED_ENTITY.subn(r"\1", text)
    text, markers = _CHATBOT_MARKER.subn("\0", text)
    return re.sub(r" ?\0(?: ?\0)*+(?=[.,;:!?])|\0", "", text), names + markers


def _with_letters(text: str) -> tuple[str, int]:
    """A capital I or a 1 for l, and a 0 for o. Names such as LinkedIn spell no other word."""
    if len(_STAND_IN.findall(text)) < _FEWEST_DISGUISED_WORDS:
        return text, 0
    mended = {word: real for word in set(_WORD.findall(text)) if (real := _real_word(word))}
    if sum(bool(_STAND_IN.search(word)) and len(word) > 3 for word in mended) < _FEWEST_DISGUISED_WORDS:
        return text, 0
    restored = _WORD.sub(lambda word: mended.get(word[0], word[0]), text)
    return restored, sum(old != new for old, new in zip(text, restored, strict=True))


def _real_word(word: str) -> str | None:
    if not word.strip("I10") or (word.lower() in dictionary() and not _STAND_IN.search(word) and "II" not in word):
        return None
    guesses = (word.translate(_STAND_INS), word[0] + word[1:].translate(_STAND_INS))
    guesses = guesses[::-1] if word.startswith("I'") else guesses
    return next((each for each in guesses if each != word and each.lower() in dictionary()), None)


def _with_spaces(text: str) -> tuple[str, int]:
    """A slip here and there is the writer's own, and so are the stops in addresses and file names."""
    needed = max(_FEWEST_TIGHT_STOPS, len(_SPACED_STOP.findall(text)) / 2)
    tight = [text[stop.start() : stop.end() + 1] for stop in _TIGHT_STOP.finditer(text)]
    if len(tight) < needed or sum(pair[0] == "." and pair[1].islower() for pair in tight) > _MOST_IN_NAMES * len(tight):
        return text, 0
    spaced = re.sub(
        r"\S+", lambda word: word[0] if _ADDRESS.search(word[0]) else _TIGHT_STOP.sub(r"\g<0> ", word[0]), text
    )
    added = len(spaced) - len(text)
    return (spaced, added) if added >= needed else (text, 0)


def _in_sentence_case(text: str) -> tuple[str, int]:
    """Sentences in capitals, or with a capital on every word. Names lose theirs too."""

    def lowered(run: re.Match[str]) -> str:
        words = re.findall(r"[\w']+", run[0])
        if sum(word.lower() in FUNCTION_WORDS for word in words) < _FUNCTION_WORDS_IN_SENTENCES * len(words):
            return run[0]
        is_cased = str.isupper if sum(map(str.isupper, words)) > len(words) / 2 else str.istitle
        lower = re.sub(
            r"\w+", lambda word: word[0].lower() if is_cased(word[0]) or not word[0][1:] else word[0], run[0]
        )
        return _SENTENCE_START.sub(lambda start: start[0].upper(), lower)

    mended = _CAPITALISED_RUN.sub(lowered, text)
    return mended, 0 if mended == text else sum(
        old != new for old, new in zip(text.split(), mended.split(), strict=True)
    )
