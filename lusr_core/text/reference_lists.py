"""Reference lists, among the words of a normalised text. Line breaks are no guide: wrapping moves them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

_HEADING = re.compile(
    r"(?:Annotated |ANNOTATED )?(?:References?(?: [Ll]ist| [Cc]ited)?|"
    r"(?:Works?|Literature|Sources) (?:[Cc]ited|[Cc]onsulted)|Bibliography|"
    r"Sources|Citations|REFERENCES?(?: LIST)?|(?:WORKS?|LITERATURE) CITED|BIBLIOGRAPHY|SOURCES):? (?![a-z]+ )"
)
_HEADING_STARTS = tuple(
    each for start in ("Annot", "Refer", "Work", "Liter", "Sourc", "Bibli", "Citat") for each in (start, start.upper())
)
# "Sources C and D were made in 1941" is a sentence: it goes on with labels, or comes to a verb before any stop.
_SENTENCE = re.compile(
    r"\w+ (?:(?:[A-Z]\d?|\d\d?[a-zA-Z]?|[IVX]+|One|Two|Three)(?:[-\u2013]\w\w?)?,? "
    r"(?:[A-Z\d]\w?, )*(?:\w\w? )?(?:[a-z]+|&) "
    r"|(?:[^\s.:\"]+ ){1,8}?(?:are|were|have|had|both|all|show|suggest|agree|disagree|say|tell) )"
)
_FIRST_AUTHOR = re.compile(r"[A-Z][\w'-]+, [A-Z]\.|\[\d{1,3}\] [A-Z]")
# Under a heading, an annotated list's entries stand alone, and may spell out first names.
_NEXT_AUTHOR = re.compile(r"[A-Z][\w'-]+, [A-Z][a-z]*(?: [A-Z][a-z]*)?(?:\.|, (?:and|&|et) )")
_DATE = re.compile(r"\b(?:1[5-9]|20)\d\d[a-z]?\b|\bn\.d\.|https?:|www\.")
_YEAR_OF_AN_ENTRY = re.compile(r"^\((?:\d{4}[a-z]?|n\.d\.)\)\.$")
_DETAIL = re.compile(
    r"(?:[A-Z]\.-?)+[,;]?$|\(?(?:pp?|vol|no|eds?|Vol|No|Eds?)\.|\d+\(\d+\)|\d+[-\u2013]\d+[.,]|\[\d+\]$|(?i:doi)|"
    r"(?:Press|Journal|Retrieved|Accessed|Proceedings|Publish\w+|Available)\b|(?:Print|Web)\.$"
)
_ISSUE_OR_PAGES = re.compile(r"\d+\(\d+\)|\d{1,3}[-\u2013]\d+\.$")
_SENTENCE_END = re.compile(r"[.!?][\"')\]]*$")

# A date or a detail of publication outweighs this many lower-case words. Prose that cites heavily still loses.
_DETAIL_WEIGHT = 6
_GIVE_UP_AFTER = 25
_LONGEST_TITLE = 60
_LONGEST_TAIL = 12
_DATES_WITHOUT_HEADING = 2
_WEIGHT_WITHOUT_HEADING = 20
_SHORTEST_ANNOTATION, _LONGEST_TITLE_IN_TWO_PARTS = 12, 25


def find_reference_lists(words: Sequence[str]) -> list[range]:
    """A list starts at a heading or at an author's name and initial, and lasts while it reads like one."""
    lists: list[range] = []
    searched = 0
    for start, word in enumerate(words):
        if start < searched or not (word.startswith(_HEADING_STARTS) or word[-1] in ",]"):
            continue
        opening = " ".join(words[start : start + 4])
        if (_HEADING.match(opening) and not _is_in_a_sentence(words, start)) or (
            lists and _NEXT_AUTHOR.match(opening) and _SENTENCE_END.search(words[start - 1])
        ):
            least_dates, least_weight = 1, 1
        elif _FIRST_AUTHOR.match(opening) and (not start or _SENTENCE_END.search(words[start - 1])):
            least_dates, least_weight = _DATES_WITHOUT_HEADING, _WEIGHT_WITHOUT_HEADING
        else:
            continue
        searched, weight = _extent(words, start)
        if weight >= least_weight and sum(bool(_DATE.search(each)) for each in words[start:searched]) >= least_dates:
            searched = _end_of_entry(words, searched)
            lists += without_annotations(words, range(start, searched))
    return lists


def without_annotations(words: Sequence[str], entries: range) -> Iterator[range]:
    """The parts of a list that are not its writer's sentences about the sources."""
    ends = (at + 1 for at in entries[:-1] if _SENTENCE_END.search(words[at]) or "://" in words[at])

    def is_prose(edges: tuple[int, int]) -> bool:
        sentence = words[slice(*edges)]
        is_a_title = edges[0] > entries.start and _YEAR_OF_AN_ENTRY.search(words[edges[0] - 1])
        is_wordy = sum(word[0].islower() for word in sentence) > max(2, len(sentence) / 2)
        return is_wordy and not is_a_title and "://" not in sentence[-1]

    done = entries.start
    for is_a_run, group in groupby(pairwise([entries.start, *ends, entries.stop]), is_prose):
        sentences = list(group)
        start, stop = sentences[0][0], sentences[-1][1]
        # A title can read as a sentence too, but the details of publication follow it.
        is_last = stop == entries.stop or _NEXT_AUTHOR.match(" ".join(words[stop : stop + 4]))
        is_long = len(sentences) > 1 and stop - start > _LONGEST_TITLE_IN_TWO_PARTS
        if is_a_run and stop - start >= _SHORTEST_ANNOTATION and (is_last or is_long):
            yield range(done, start)
            done = stop
    yield range(done, entries.stop)


def is_reference_heading(line: str) -> bool:
    return _HEADING.fullmatch(line.strip() + " ") is not None


def _is_in_a_sentence(words: Sequence[str], start: int) -> bool:
    if start and words[start - 1].isalpha() and words[start - 1].islower():
        return True
    return words[start] in ("Sources", "References", "Citations", "Reference") and bool(
        _SENTENCE.match(" ".join(words[start : start + 12]))
    )


def _extent(words: Sequence[str], start: int) -> tuple[int, int]:
    """Where the details of publication most outweigh the ordinary words, and by how much."""
    stop, best, weight = start, 0, 0
    for index in range(start, len(words)):
        word = words[index]
        is_detail = _DATE.search(word) or _DETAIL.match(word)
        weight += _DETAIL_WEIGHT if is_detail else -word[0].islower()
        if is_detail and (weight >= best or _ISSUE_OR_PAGES.match(word)):  # even after a long title
            stop, best = index + 1, max(best, weight)
        elif weight < best - _GIVE_UP_AFTER or index - stop > _LONGEST_TITLE:
            break
    return stop, best


def _end_of_entry(words: Sequence[str], stop: int) -> int:
    """The last entry's title or publisher can follow its last date."""
    if len(words) - stop <= 2 * _LONGEST_TAIL:
        return len(words)
    if "/" in words[stop - 1]:
        return stop
    ends = (index + 1 for index in range(stop - 1, stop + _LONGEST_TAIL) if _SENTENCE_END.search(words[index]))
    return next(ends, stop)
