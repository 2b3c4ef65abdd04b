"""Corpora of texts with their authors' ids."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from pydantic import ConfigDict, Field

from lusr_core.datasets.rows import Row, corpus_files, json_lines, validated

Split = Literal["train", "validation", "test"]

_FORUM_QUOTATION = re.compile(r"(?m)^\s*(?:>|&gt;).*$")


class AuthoredText(Row):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    author: str
    text: str
    topic: str | None = None
    variant: str = "original"

    @property
    def is_own_style(self) -> bool:
        """Some corpora also hold their writers' attempts at disguise."""
        return self.variant == "original"


def without_quoted_lines(text: str) -> str:
    """A forum post without the lines that it quotes from others."""
    return _FORUM_QUOTATION.sub("", text)


def split_of(author: str) -> Split:
    """The same for every model, so that no author is trained on by one and measured on by another."""
    remainder = hashlib.sha1(author.encode()).digest()[0] % 5
    return "test" if remainder == 0 else "validation" if remainder == 1 else "train"


def read_authors(paths: Iterable[Path], split: Split | None = None) -> Iterator[AuthoredText]:
    """Rows with `author` and `text`, or Reddit MUD's, which hold an `author_id` and all its posts as `syms`."""
    for path in paths:
        for file in corpus_files(path):
            for number, fields in json_lines(file):
                posts = fields.get("syms")
                if isinstance(posts, list):
                    entries = [{"author": fields.get("author_id"), "text": post} for post in posts]
                else:
                    entries = [fields]
                rows = (validated(AuthoredText, entry, file, number) for entry in entries)
                yield from (row for row in rows if split in (None, split_of(row.author)))


class Problem(Row):
    known: list[str] = Field(min_length=1)
    unknown: str
    same: bool
