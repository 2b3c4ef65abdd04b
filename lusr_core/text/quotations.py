"""Quotations, among the words of a normalised text."""

import re
from collections.abc import Collection, Sequence

SHORTEST_QUOTATION = 12
# A story's dialogue is its writer's own, so there only a speech this long is taken for someone else's.
_SHORTEST_AMONG_DIALOGUE = 40
_LINES_OF_DIALOGUE = 4
_WORDS_A_LINE_OF_DIALOGUE = 100
_LONGEST_PARAGRAPH = 300

_OPENS = r"(?:^|(?<=[(\[:\u2013\u2014])|(?<=--))"
_MARKS = re.compile(
    rf"(?P<open>{_OPENS}\"\"?(?=[\w'(\[.\u2026$])|(?<=,)\"(?=\w)|\u00ab)"
    r"|(?P<close>(?<=.)\"\"?(?!\w)|\u00bb)"
    rf"|(?P<open_single>{_OPENS}'(?=[^\W\d])(?!(?:em|til|tis|cause|n)\b))"
    r"|(?P<close_single>(?<=.)'(?!\w))"
)
_ANY_MARK = re.compile("[\"'\u00ab\u00bb]")
_UTTERANCE = re.compile(r"\W[A-Z].*[.,!?][\"'\u00bb]")


def find_quotations(words: Sequence[str], paragraph_starts: Collection[int] = ()) -> list[range]:
    """The outermost quotations that are long enough to sway a score. A mark without its partner quotes nothing."""
    pairs = quoted(words, paragraph_starts)
    short = (" ".join(words[pair.start : pair.stop]) for pair in pairs if len(pair) < SHORTEST_QUOTATION)
    lines = sum(_UTTERANCE.fullmatch(line) is not None for line in short)
    is_story = lines >= min(_LINES_OF_DIALOGUE, len(words) / _WORDS_A_LINE_OF_DIALOGUE)
    return [pair for pair in pairs if len(pair) >= (_SHORTEST_AMONG_DIALOGUE if is_story else SHORTEST_QUOTATION)]


def quoted(words: Sequence[str], paragraph_starts: Collection[int] = ()) -> list[range]:
    """Every outermost pair of marks, in order. A long quotation opens each of its paragraphs, and closes the last."""
    pairs: list[range] = []
    opened: list[int] = []
    opened_single = None
    reopened: dict[int, int] = {}

    def note_reopening(earlier: int | None, index: int) -> None:
        if earlier is not None and index in paragraph_starts and _goes_on(words, earlier, index, paragraph_starts):
            reopened[index] = reopened.get(earlier, earlier)

    for index, word in enumerate(words):
        for mark in _MARKS.finditer(word) if not word.isalpha() and _ANY_MARK.search(word) else ():
            first = None
            if mark.lastgroup == "open":
                note_reopening(opened[-1] if opened else None, index)
                opened.append(index)
            elif mark.lastgroup == "open_single":
                note_reopening(opened_single, index)
                opened_single = index
            elif mark.lastgroup == "close_single":
                if opened_single is not None and _closes_single(word[: mark.start()], index - opened_single):
                    first, opened_single = opened_single, None
            elif opened:
                first = opened.pop()
                if opened_single is not None and opened_single >= first:
                    opened_single = None
            if first is not None:
                if first in reopened:
                    first = reopened[first]
                    opened = [place for place in opened if place < first]
                while pairs and pairs[-1].stop > first:
                    first = min(first, pairs.pop().start)
                pairs.append(range(first, index + 1))
    return pairs


def _goes_on(words: Sequence[str], opening: int, index: int, paragraph_starts: Collection[int]) -> bool:
    """Whether the paragraph at `index` continues a quotation, as against following a mark that was left open."""
    if not SHORTEST_QUOTATION <= index - opening <= _LONGEST_PARAGRAPH or words[index - 1][-1] not in ".!?:\u2026":
        return False
    return opening == 0 or opening in paragraph_starts or words[opening - 1].endswith((":", ","))


def _closes_single(letters_before: str, words_since_opening: int) -> bool:
    """Far from an opening mark, a possessive or a dropped g is likelier than the end of a quotation."""
    return words_since_opening < SHORTEST_QUOTATION or not letters_before.endswith(("s", "n"))
