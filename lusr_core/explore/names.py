"""Short names that still tell documents apart."""

from collections import Counter
from collections.abc import Sequence

from ..documents import Document


def distinct_names(documents: Sequence[Document]) -> list[str]:
    """The shortest end of each path that no other has. An id from a table is no path, and stays whole."""
    paths = [str(each.id).split("/") if each.id == each.file else [str(each.id)] for each in documents]
    endings = Counter("/".join(path[start:]) for path in paths for start in range(len(path)))
    names = []
    for path in paths:
        own = ("/".join(path[start:]) for start in reversed(range(len(path))))
        names.append(next((name for name in own if endings[name] == 1), "/".join(path)))
    return names
