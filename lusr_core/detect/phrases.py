"""The words that raised the scores of a text's machine-like passages."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from .results import Detection, TellingPhrase, Verdict

_PHRASES_A_PASSAGE = 3


def with_phrases(result: Detection, strongest_first: Callable[[str], Iterable[tuple[int, int]]]) -> Detection:
    """A text without evidence gets none, since any text has some words that lean the machine's way."""
    if result.verdict in (Verdict.NO_EVIDENCE, Verdict.NOT_SCORED):
        return result
    spans: list[tuple[int, int]] = []
    explained = result.marked or [passage for passage in result.passages if passage.machine_like]
    for passage in result.passages:
        for start, end in ((max(passage.start, each.start), min(passage.end, each.end)) for each in explained):
            if start < end:
                taken = [(each.start, each.end) for each in result.left_out if each.start < end and start < each.end]
                offered = ((start + first, start + last) for first, last in strongest_first(result.text[start:end]))
                spans += _clear_of(taken, offered)
    return replace(
        result, phrases=tuple(TellingPhrase(*span, result.text[span[0] : span[1]]) for span in sorted(spans))
    )


def _clear_of(taken: list[tuple[int, int]], offered: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    chosen: list[tuple[int, int]] = []
    for start, end in offered:
        if all(end <= other_start or other_end <= start for other_start, other_end in taken + chosen):
            chosen.append((start, end))
            if len(chosen) == _PHRASES_A_PASSAGE:
                break
    return chosen
