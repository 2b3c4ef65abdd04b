"""Folders that a teacher made, one for each student."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from ..text.dictionary import dictionary
from .submissions import NOT_A_NAME

Folder = tuple[str, ...]

_PARTICLES = ("van", "von", "de", "der", "den", "la", "da", "di", "del", "bin", "al")
_VERSION = re.compile(r"draft|final|revis|version|outline|rewrite|resubmi|(?<![a-z])v\d", re.IGNORECASE)
_MOST_FILES = 12
# In the dictionary's counts, this parts "war" and "civil" from most names.
_USES_OF_A_COMMON_WORD = 10_000


def student_folders(paths: Iterable[Sequence[str]]) -> set[Folder]:
    """Texts in one student's folder are never a pair, so folders by class or by topic must not pass for these."""
    contents: dict[Folder, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for parts in paths:
        for depth in range(len(parts) - 1):
            contents[tuple(parts[:depth])][parts[depth]].add(parts[depth + 1])
    found: set[Folder] = set()
    for parent, folders in contents.items():
        named = {name: files for name, files in folders.items() if _could_be_a_students(name, files)}
        if len(named) > max(1, len(folders) / 2) and 2 * sum(map(_shows_a_student, named.items())) >= len(named):
            found.update((*parent, name) for name in named)
    return found


def _could_be_a_students(name: str, files: Collection[str]) -> bool:
    others = [
        file for file in files if _is_a_name(file.partition(".")[0]) and not set(_words(name)) & set(_words(file))
    ]
    if len(files) > _MOST_FILES or len(others) > 1 or NOT_A_NAME.search(name):
        return False
    return _is_a_name(name) or (all(map(_VERSION.search, files)) and len(_words(name)) < 3)


def _shows_a_student(folder: tuple[str, Collection[str]]) -> bool:
    name, files = folder
    is_rare = (dictionary().get(word, 0) < _USES_OF_A_COMMON_WORD for word in _words(name))
    return len(files) == 1 or any(map(_VERSION.search, files)) or any(is_rare)


def _is_a_name(name: str) -> bool:
    words = re.split(r"[\s,_.]+", re.sub(r"[\s_(-]*\d{4,}\)?$", "", name))
    are_capitalised = " " not in name or all(not word[:1].islower() or word in _PARTICLES for word in words)
    return (
        1 < len(words) < 6 and are_capitalised and not re.search(r"\d", "".join(words)) and not NOT_A_NAME.search(name)
    )


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", name.lower())
