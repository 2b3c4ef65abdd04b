"""What a paragraph says of the one that is set off below it: that it is a quotation, or an answer."""

import re

from .citations import find_citations
from .quotations import SHORTEST_QUOTATION

ITEM = re.compile(r"\s*(?:[-*+\u2022\u25e6\u25aa\u25cf\uf0b7]|\(?(?!Mrs?|Ms|Dr|St)\w{1,3}[.)]|\[\d{1,3}\])\s")

_ASKS = re.compile(
    r"\?[\"')]*(?: \(.*\))?:?$|\byour?\b|_{4}|^(?:\w+ ){0,2}(?:answer|response|task|question)(?: \d+)?:|(?:^|, )(?:"
    r"what|why|how|who|which|explain|describe|discuss|give|list|name|write|state|define|compare|identify|summari[sz]e|"
    r"sum up|analy[sz]e|evaluate|outline|provide|complete|answer|reflect|choose|justify|predict|tell|use|"
    r"find|show|support|cite|suggest|interpret|contrast|argue|respond|think|finish|fill in)\b(?!:)",
    re.IGNORECASE,
)
_POINTS_BELOW = re.compile(
    r"\b(?:quot\w+|passage|excerpt|extract|writes|wrote|chat ?gpt|chatbot|copilot|gemini|claude|here(?: i|.)s what)\b",
    re.IGNORECASE,
)
_REPORTS = re.compile(
    r"\b(?:says?|said|(?:state|argue|note|observe|describe|conclude|declare|continue)[sd]|repl(?:ies|ied)|"
    r"(?:explain|claim|remark|recall|warn|report|add|respond|suggest|insist)(?:s|ed)|answered|puts? it|according to|"
    r"words|as follows|reads|told|tells|gave)\b",
    re.IGNORECASE,
)
_SIGNED = re.compile(r"[.!?\"\u201d]\s+(?:\u2014|\u2013|--) ?[A-Z][^.!?]{2,80}$")
_LONGEST_TASK, _SHORTEST_BODY_PARAGRAPH = 60, 25


def is_task(paragraph: str) -> bool:
    """Whether it ends by asking something of the student."""
    is_short = len(paragraph.split()) <= _LONGEST_TASK
    return is_short and any(map(_ASKS.search, _sentences(paragraph)[-2:])) and not _POINTS_BELOW.search(paragraph)


def ends_with_its_source(text: str) -> bool:
    """A block quotation's citation stands after its last stop, and that of a writer's own sentence before it."""
    end = " ".join(text[-400:].split())
    cited = (start for start, stop in find_citations(end) if stop == len(end) and end[-1] == ")")
    return any(end[:start].rstrip().endswith((*'.!?"\u201d',)) for start in cited) or bool(_SIGNED.search(end))


def is_quoted(indented: str, lead: str, is_narrowed: bool = False) -> bool:
    """An indent needs a second sign: words that introduce it, a source after it, or an indent on the right too."""
    if len(indented.split()) < SHORTEST_QUOTATION:
        return False
    if ends_with_its_source(indented):
        return True
    if not lead.strip() or ITEM.match(lead) or is_task(lead):
        return False
    last = _sentences(lead)[-1]
    if _ASKS.search(last):
        return False
    if is_narrowed or (_POINTS_BELOW.search(last) and last[-1] in ".:,"):
        return True
    is_in_the_body = last.endswith(":") and len(lead.split()) >= _SHORTEST_BODY_PARAGRAPH
    return is_in_the_body or (last.endswith((":", ",", " that")) and bool(_REPORTS.search(last)))


def _sentences(paragraph: str) -> list[str]:
    return re.split(r"(?<=[.!?]) (?=[A-Z])", " ".join(paragraph[-1000:].split()))
