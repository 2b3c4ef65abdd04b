"""What follows from a teacher's policy on polishing: the advice, and the order of a class's table. Never a score."""

from ..detect.results import Detection, Verdict
from ..overlap.results import Overlap

POLICIES = {None: "Not stated", True: "Allowed", False: "Not allowed"}
"""By `allows_polishing`."""

_NO_PROOF = "A flag is not proof: some people write this way."
_NO_FLAG = "This is not a flag. All or part of it scores high, but so does some honest writing."
_AS_USUAL = (
    "Mark it as usual, and do not raise it for this score alone. If something else worries you, such as a source "
    "that does not exist, ask for a draft, or ask the writer to explain a paragraph."
)
_FOR_A_FLAG = {
    None: f"{_NO_PROOF} A person's text that a model polished heavily can get the same flag. Before you act, "
    "look at drafts and version history, and talk with the writer about the work.",
    True: f"{_NO_PROOF} This assignment allows polishing, and LUSR cannot tell a heavy polish from a generated text. "
    "Ask for the draft from before any polishing, and compare the two. If the draft is the writer's own, "
    "and the text follows it, no rule was broken.",
    False: f"{_NO_PROOF} This assignment does not allow polishing, which can raise a flag too. Before you act, "
    "look at drafts and version history, and ask the writer which tools they used. "
    "Not everyone knows that a grammar checker's rewrites can come from a model.",
}
_FOR_INCONCLUSIVE = {
    None: f"{_NO_FLAG} {_AS_USUAL}",
    True: f"{_NO_FLAG} So does polishing, which this assignment allows. Mark it as usual.",
    False: f"{_NO_FLAG} {_AS_USUAL} If much of the class scores like this, remind everyone of the rule on polishing.",
}
_FOR_ANY_POLICY = {
    Verdict.NO_EVIDENCE: "A low score does not prove that a person wrote it: edited machine text can pass.",
    Verdict.NOT_SCORED: "This says nothing about who wrote it.",
}


def advice(verdict: Verdict, allows_polishing: bool | None = None) -> str:
    return _FOR_ANY_POLICY.get(verdict) or (_FOR_A_FLAG if verdict.is_flag else _FOR_INCONCLUSIVE)[allows_polishing]


def place(result: Detection, overlap: Overlap | None, allows_polishing: bool | None) -> tuple[int, float]:
    """Sorts by verdict and then by score: a short text can outscore a flagged long one.

    Where polishing is allowed, a high score short of a flag means nothing, so only shared passages move a text up.
    """
    ranks = list(Verdict)
    if allows_polishing and result.verdict in (Verdict.INCONCLUSIVE, Verdict.NO_EVIDENCE):
        return ranks.index(Verdict.INCONCLUSIVE), -((overlap and overlap.score) or 0)
    return ranks.index(result.verdict), -(result.score or 0)
