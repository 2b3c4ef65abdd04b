"""Citations within sentences. A style guide dictates them, so they say nothing of who wrote the sentence."""

import re

from .sentences import Span

_YEAR = r"(?:(?:1[5-9]|20)\d\d[a-z]?|n\. ?d\.|in press)"
_NUMBERS = r"\d{1,4}[a-z]?(?:(?:[-\u2013.:,] ?)\d{1,4}){0,6}"
_PLACE = rf"(?:pp?|pgs?|paras?|pars?|ch|chap|sec|ll?|lines?|pages?)\.? ?{_NUMBERS}"
_NO_AUTHOR = (
    r"(?:Fig|Table|Eq|Appendix|Section|Chapter|Step|Grade|Level|Phase|Part|Version|Room|Week|Day|Type|Group|Age|No|"
    r"Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Spring|Summer|Fall|Winter)"
    r"(?:u?res?|s|uation|r?uary|ch|il|e|y|ust|t|t?ember|ober)?\b"
)
_NAME = r"[A-Z\u00c0-\u00de\u0100-\u017f][\w'.-]{0,30}+"
_PARTICLE = r"(?:and|&|of|for|the|on|in|van|von|der?|den|la|da|di|\[[A-Z]+\])"
_AUTHORS = (
    rf"(?:(?!{_NO_AUTHOR})(?:(?:van|von|der?) )*{_NAME}(?:,? (?:{_NAME}|{_PARTICLE})){{0,9}}(?:,? et\.? al\.?)?"
    r'|"[A-Z][^"()]{1,80}")'
)
_SOURCE = (
    r"(?:(?i:see|also|e\.g\.|cf\.|qtd\. in|(?:as )?cited in),? ){0,2}"
    rf"(?:(?:{_AUTHORS},? )?(?:{_YEAR}(?:(?:, |/){_YEAR})*(?:[,:] ?(?:{_PLACE}|{_NUMBERS}))?|{_PLACE})"
    rf"|(?![A-Z]+ ){_AUTHORS},? {_NUMBERS}|{_NAME} et al\.|[Ii]bid\.?(?:,? (?:{_PLACE}|{_NUMBERS}))?"
    r"|https?://\S+|[\w.-]+\.(?:com|org|edu|gov|net))"
)
_BRACKETED = re.compile(r"\(([^()]{1,300})\)|\[([^\[\]]{1,60})\]|[\u00b9\u00b2\u00b3\u2070\u2074-\u2079]+")
_SOURCES = re.compile(rf"{_SOURCE}(?:[;,] {_SOURCE})*+")
_NUMBERED = re.compile(rf"[1-9]\d{{0,2}}(?:[-\u2013,] ?\d{{1,3}})*(?:, {_PLACE})?")
_AUTHOR_ALONE = re.compile(rf"(?![A-Z]+s?$){_AUTHORS}")
_AFTER_A_WORD_AND_STOP = re.compile(r"[a-z)][.,;:!?]?[.,;:!?\"]$")
_TRAILING = re.compile(r"[.,;:!?\"')]*")
_CITATIONS_IN_A_HABIT = 3


def find_citations(text: str) -> list[Span]:
    """Each with the stops that follow it, in a normalised text on one line.

    A year, a number or a name alone in brackets is as often an aside, so it counts only in a text that cites often.
    """
    sure: list[Span] = []
    likely: list[Span] = []
    names: list[tuple[Span, str]] = []
    for found in _BRACKETED.finditer(text):
        before, stops = text[max(0, found.start() - 4) : found.start()], _TRAILING.match(text, found.end())
        assert stops
        span, inside = (found.start(), stops.end()), found[1] or found[2]
        follows_a_source = before.endswith(('" ', "al. "))
        closes = follows_a_source or stops[0].startswith(".")
        if not inside:  # a raised number, which after a letter is a power
            sure += [span] * bool(_AFTER_A_WORD_AND_STOP.search(before))
        elif _NUMBERED.fullmatch(inside):  # in round brackets it can number a list's items
            (sure if found[2] or follows_a_source else likely).extend(
                [span] * bool(found[2] or (closes and before.endswith(" ")))
            )
        elif _SOURCES.fullmatch(inside):
            (likely if inside.isdecimal() and not follows_a_source else sure).append(span)
        elif closes and _AUTHOR_ALONE.fullmatch(inside):
            names.append((span, inside))
    cites = bool(sure) or len({name for _, name in names}) < len(names)
    likely += [span for span, _ in names if cites]
    return sorted(sure + likely) if len(sure + likely) >= _CITATIONS_IN_A_HABIT else sure


def without_citations(text: str) -> str:
    """A normalised text as it is scored, for training."""
    kept, done = [""], 0
    for start, end in find_citations(text.replace("\n", " ")):
        kept.append(with_stop_of(text[start:end], text[done:start].rstrip(" ") or kept.pop()))
        done = end
    return "".join([*kept, text[done:]]).strip()


def with_stop_of(left_out: str, before: str) -> str:
    """The sentence that led into a quotation or a citation must still end, or it would run on into the next."""
    stop = re.search(r"([.!?])[\"'\u00bb]*$|[)\]]([,;:])$", left_out)
    if not stop or not before or re.search(r"[.!?][\"'\u00bb]*$", before[-9:]):
        return before
    return before.rstrip(",:;") + (stop[1] or stop[2])
