"""A user's own table of texts and labels, split so that no writer is on two sides."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from lusr_core.datasets.rows import grouped
from lusr_core.documents import Document
from lusr_core.errors import InputError
from lusr_core.prepared import PreparedDocument, prepare

_IS_MACHINE = {"human": False, "machine": True, "ai": True}


@dataclass(frozen=True)
class Labelled:
    document: PreparedDocument
    is_machine: bool
    group: str
    """Texts with the same value stay together."""


def read_labelled(documents: Iterable[Document], label_column: str, on_skip: Callable[[str], None]) -> list[Labelled]:
    """The texts that can be scored, each once."""
    found: dict[str, Labelled] = {}
    for prepared in prepare(documents):
        fields, column = prepared.document.fields, label_column.lower()
        if prepared.reason:
            on_skip(f"Left out {prepared.id}: {prepared.reason}")
            continue
        if column not in fields:
            raise InputError(f"{prepared.id} has no `{label_column}` column. Name yours with --label-column.")
        if (label := str(fields[column]).strip().lower()) not in _IS_MACHINE:
            raise InputError(f"The label of {prepared.id} is {label!r}. Each label must be human, or machine or ai.")
        is_machine, text = _IS_MACHINE[label], " ".join(prepared.own.text.split())
        group = str(fields.get("group") or ("" if is_machine else prepared.author) or text)
        if (first := found.setdefault(text, Labelled(prepared, is_machine, group))).is_machine != is_machine:
            raise InputError(f"{first.document.id} and {prepared.id} are the same text, with different labels.")
    return list(found.values())


def split_by_group(texts: Sequence[Labelled], shares: Sequence[float]) -> list[list[Labelled]]:
    """One part for each share, with about that share of each label. The rows' order makes no difference."""
    groups = grouped(texts, lambda text: text.group)
    parts: list[list[Labelled]] = [[] for _ in shares]
    counts = {label: [0] * len(shares) for label in (False, True)}
    for name in sorted(groups, key=lambda name: hashlib.sha256(name.encode()).digest()):
        own = counts[all(text.is_machine for text in groups[name])]
        emptiest = min(range(len(shares)), key=lambda place: own[place] / shares[place])
        parts[emptiest] += groups[name]
        for text in groups[name]:
            counts[text.is_machine][emptiest] += 1
    return parts
