"""Tell a paraphrase from a refusal, a copy and other things that a model may answer."""

import re
from difflib import SequenceMatcher

from lusr_core.text.normalise import normalise

from ..settings.common import LEAST_OVERLAP

_PREAMBLE = re.compile(
    r"^(?:(?:sure|okay|certainly|of course)[,.!]\s+)?[^:\n]{0,80}"
    r"\b(?:rewrite|rewritten|paraphrased?|rephrased|revised|version)\b[^:\n]{0,80}:\s*",
    re.IGNORECASE,
)
_REFUSAL = re.compile(
    r"\b(?:i|we)(?: can(?:not|'t| not)| won't| will not|'m (?:unable|not able) to| am (?:unable|not able) to)"
    r" (?:\w+ )?(?:help|assist|comply|fulfill?|provide|paraphrase|rephrase|rewrite|generate|create|produce)\b"
    r"|\bas an ai\b|\blanguage model\b",
    re.IGNORECASE,
)
_WORD = re.compile(r"\w+")
_COPY_SIMILARITY = 0.95
_LENGTH_RATIO = 2.5


def tidy(answer: str, text: str) -> str:
    """The answer without an introduction or enclosing quotes that the text itself lacks."""
    answer = normalise(answer)
    if not _PREAMBLE.match(text):
        answer = _PREAMBLE.sub("", answer)
    if len(answer) > 1 and answer[0] == answer[-1] == '"' and not text.startswith('"'):
        answer = answer[1:-1]
    return answer


def overlap(text: str, paraphrase: str) -> float:
    """The share of the text's distinct words that the paraphrase keeps."""
    words = set(_words(text))
    return len(words & set(_words(paraphrase))) / max(1, len(words))


def reason_to_drop(text: str, paraphrase: str) -> str | None:
    own, other = _words(text), _words(paraphrase)
    if _REFUSAL.search(paraphrase) and not _REFUSAL.search(text):
        return "refusal"
    matcher = SequenceMatcher(None, own, other, autojunk=False)
    # An excerpt of the text, or the text with something added, is a copy too.
    if other and matcher.find_longest_match().size >= _COPY_SIMILARITY * min(len(own), len(other)):
        return "copy"
    if matcher.ratio() >= _COPY_SIMILARITY:
        return "copy"
    if not len(own) / _LENGTH_RATIO <= len(other) <= len(own) * _LENGTH_RATIO:
        return "wrong length"
    return "unrelated" if overlap(text, paraphrase) < LEAST_OVERLAP else None


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())
