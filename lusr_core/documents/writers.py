"""Which documents are one writer's."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from .document import Document
from .submissions import has_lasting_id


def name_key(name: str | None) -> str:
    return " ".join((name or "").casefold().split())


def writer_keys(documents: Sequence[Document]) -> list[Hashable]:
    """The same for one writer's texts, in any assignment. In doubt they are one's: a redraft is no copy."""
    keys: list[Hashable] = []
    ids: dict[str, set[str | None]] = defaultdict(set)
    for document in filter(has_lasting_id, documents):
        ids[name_key(document.author)].add(document.author_id)
    for index, document in enumerate(documents):
        name = name_key(document.author)
        if has_lasting_id(document):
            keys.append(("id", document.author_id))
        elif name:
            keys.append(("id", *ids[name]) if len(ids[name]) == 1 else ("name", name))
        else:
            keys.append(index)
    return keys
