"""Decide whether a text is English prose. A detector trained on prose has no opinion worth hearing on anything else."""

import re
import unicodedata

import py3langid

from .characters import plain_characters
from .function_words import FUNCTION_WORDS

MIN_WORDS = 50
EMPTY = "The text is empty."

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_LETTER_RUN = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
_PROSE_WORD = re.compile(r"\W{0,3}[^\W\d_]+(?:[-'\u2013\u2014/.,\u2026]{1,3}[^\W\d_]+)*[^\w=(\[{]{0,4}")
_FORMULA_OR_BREAK = re.compile(r"\$(?=\S)[^$]{1,120}(?<=\S)\$|<br\s?/?>")
_CODE_SYMBOLS = frozenset("{}[]<>=_\\|#^~`")
_CODE_TOKEN = re.compile(r"[a-z]{2}\((?![s\d]\))|[a-z]_[a-z]|_[a-z]{3}|==|^(?:def|elif|#\w+|/\*|//)$", re.IGNORECASE)

_LANGUAGE_SAMPLE = 5000
# Shares of the words. English prose is about 45% function words, and other languages hit this list under 15%.
_FUNCTION_WORDS_IN_PROSE = 0.12
_FUNCTION_WORDS_SURELY_ENGLISH = 0.25
_PROSE_WORDS = 0.65
_MAX_CODE_SYMBOLS = 0.03
_MAX_CODE_TOKENS = 0.05
_MIN_DISTINCT_PHRASES = 0.4
_PHRASE_WORDS = 5
_SHORTEST_SENTENCE = 8

NOT_PROSE = "The text does not read as prose: it looks like code, a table or a list."


def reason_not_scored(text: str, min_words: int = MIN_WORDS) -> str | None:
    """Why a normalised text cannot be judged, or None if it can."""
    tokens = text.split()
    if not tokens:
        return EMPTY
    if _is_other_script(text):
        return _not_english(_language(text))
    if len(tokens) < min_words:
        return f"The text is too short: it has {len(tokens)} of the {min_words} words needed."
    around_formulas = _FORMULA_OR_BREAK.sub(" ", text)
    if _is_code_or_data(around_formulas) or len(around_formulas) < len(text) / 2:
        return NOT_PROSE
    words = _LETTER_RUN.findall(text.lower())
    if reason := reason_not_english(text, min_words):
        return reason
    if not words or _function_share(words) < _FUNCTION_WORDS_IN_PROSE:
        return NOT_PROSE
    if _is_repetitive(words):
        return "The text mostly repeats itself."
    return None


def reason_not_english(text: str, min_words: int = MIN_WORDS) -> str | None:
    """A text of fewer words is judged by its script alone."""
    if _is_other_script(text):
        return _not_english(_language(text))
    words = _LETTER_RUN.findall(text.lower())
    # Language identification alone mistakes some learners' English for another language.
    if not words or len(text.split()) < min_words or _function_share(words) >= _FUNCTION_WORDS_SURELY_ENGLISH:
        return None
    return None if (language := _language(text)) == "en" else _not_english(language)


def reads_as_sentences(text: str) -> bool:
    """Whether a line, a cell or a block, however short, is English prose and not code or data."""
    text = plain_characters(text)
    words = _LETTER_RUN.findall(text.lower())
    is_wordy = len(words) >= _SHORTEST_SENTENCE and _function_share(words) >= _FUNCTION_WORDS_SURELY_ENGLISH
    return is_wordy and not _is_code_or_data(text)


def is_an_answer(cell: str) -> bool:
    """Whether a table's cell holds a sentence, and not a label or a value."""
    cell = plain_characters(cell).strip()
    words = _LETTER_RUN.findall(cell.lower())
    if not words or _is_code_or_data(cell):
        return False
    is_long = len(words) >= _SHORTEST_SENTENCE and _function_share(words) >= _FUNCTION_WORDS_IN_PROSE
    is_a_name = len(words) > 1 and cell.istitle()
    return is_long or (re.search(r"\w\w[)\"']*[.!?][\"']?$", cell[-9:]) is not None and not is_a_name)


def _function_share(words: list[str]) -> float:
    return sum(word in FUNCTION_WORDS for word in words) / len(words)


def _not_english(language: str) -> str:
    return f"The text does not appear to be English (its language code looks like '{language}'). Only English is read."


def _language(text: str) -> str:
    spread = text.split()[:: len(text) // _LANGUAGE_SAMPLE + 1]
    return str(py3langid.classify(" ".join(spread).lower()[:_LANGUAGE_SAMPLE])[0])


def _is_other_script(text: str) -> bool:
    """Checked before length, since Chinese and Thai have few spaces to count words by."""
    other = sum(each.isalpha() and "LATIN" not in unicodedata.name(each, "") for each in _NOT_ASCII.findall(text))
    return other > 0 and other > sum(map(str.isalpha, text)) / 2


def _is_code_or_data(text: str) -> bool:
    tokens = text.split()
    wordy = [token for token in tokens if token.isalpha() or any(map(str.isalnum, token))]
    prose_words = sum(token.isalpha() or _PROSE_WORD.fullmatch(token) is not None for token in wordy)
    if len(wordy) < len(tokens) / 2 or prose_words < _PROSE_WORDS * len(wordy):
        return True
    # Well-commented code is mostly English words, so it takes its calls and names to tell.
    suspects = (token for token in tokens if not token.isalpha() or token in ("def", "elif"))
    if sum(_CODE_TOKEN.search(token) is not None for token in suspects) > _MAX_CODE_TOKENS * len(tokens):
        return True
    return sum(map(text.count, _CODE_SYMBOLS)) > _MAX_CODE_SYMBOLS * len(text)


def _is_repetitive(words: list[str]) -> bool:
    phrases = list(zip(*(words[start:] for start in range(_PHRASE_WORDS)), strict=False))
    return len(set(phrases)) < _MIN_DISTINCT_PHRASES * len(phrases)
