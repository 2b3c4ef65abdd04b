"""Documents that pass from one writer to another on the same subject."""

from collections.abc import Iterable, Sequence

from pydantic import ConfigDict

from ..text.windows import count_words
from .corpus import LabelledText
from .rows import Row, grouped

SHORTEST_PART = 2
LONG_WORDS = 1500


def splice(texts: Sequence[Sequence[str]], shares: Sequence[float]) -> tuple[list[str], list[int]]:
    """Each text takes over from the one before at the next share of its own length. Also gives the gaps' labels."""
    sentences: list[str] = []
    changes: list[int] = []
    for text, begins, ends in zip(texts, [0, *shares], [*shares, 1], strict=True):
        first = max(0, min(round(begins * len(text)), len(text) - SHORTEST_PART))
        part = text[first : max(round(ends * len(text)), first + SHORTEST_PART)]
        sentences += part
        changes += [1] + [0] * (len(part) - 1)
    return sentences, changes[1:]


def same_prompt(rows: Iterable[LabelledText]) -> list[tuple[LabelledText, list[LabelledText]]]:
    """Each human text that has unedited machine texts from its prompt, with those."""
    found = []
    for group in grouped((row for row in rows if row.group), lambda row: (row.source, row.group)).values():
        human = next((row for row in group if row.label == "human"), None)
        # A rewritten text repeats the human one's sentences, which no author of a mixed document does.
        machines = [row for row in group if row.is_generated]
        if human and machines:
            found.append((human, machines))
    return found


def long_documents(texts: Iterable[tuple[str, str]]) -> list[str]:
    """From pairs of an author and a text: each author's texts in turn, joined until they have `LONG_WORDS` words."""
    documents: list[str] = []
    waiting: dict[str, str] = {}
    for author, text in texts:
        waiting[author] = f"{waiting.get(author, '')}\n\n{text}".lstrip()
        if count_words(waiting[author]) >= LONG_WORDS:
            documents.append(waiting.pop(author))
    return documents


class MixedText(Row):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    sentences: list[str]
    labels: list[str]

    @property
    def generated(self) -> list[bool]:
        """For each sentence. Corpora label a person's as "human" or as 0."""
        return [label not in ("human", "0") for label in self.labels]
