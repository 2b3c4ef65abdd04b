"""The one path from prepared texts to their examinations, for a single essay, a batch or a class."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from itertools import tee
from typing import Any

from .examination import Examination
from .prepared import PreparedDocument
from .progress import each_within, part

Question = Callable[[Iterable[PreparedDocument]], Iterable[Any]]
"""Gives one answer a text, in order."""


def examined(
    texts: Iterable[PreparedDocument], questions: Mapping[str, Question], **judged_by: Any
) -> Iterator[Examination]:
    """Each text with its answers, in the fields that `questions` names. Each has an equal part of a text's progress."""
    count = len(questions)
    # A list stays one, since only a list can be scored on a borrowed GPU.
    documents, *copies = [texts] * (count + 1) if isinstance(texts, Collection) else tee(texts, count + 1)
    answers = [
        each_within(partial(part, done / count, (done + 1) / count), ask(copy))
        for done, (ask, copy) in enumerate(zip(questions.values(), copies, strict=True))
    ]
    return (
        Examination(document, **dict(zip(questions, row, strict=True)), **judged_by)
        for document, *row in zip(documents, *answers, strict=True)
    )
