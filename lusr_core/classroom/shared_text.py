"""Which of a class's submissions are one student's, and which words the students share."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence

from ..documents.document import Document
from ..documents.submissions import path_parts
from ..documents.writers import writer_keys
from ..overlap.template import Repetition, find_repetition
from ..prepared import PreparedDocument, Texts, prepare
from ..text.own_words import Borrowed
from ..text.shingles import SHORTEST_QUESTION, shingles, word_hashes

_PASSAGES_LISTED = 20


def class_repetition(documents: Texts, prompt: str | None) -> Repetition:
    prepared = list(prepare(documents, prompt))
    return find_repetition(prepared, writer_keys([each.document for each in prepared]))


def repeated_passages(documents: Sequence[PreparedDocument]) -> list[tuple[str, int]]:
    """What a class check would take for a template, the longest first, each with how many documents have it."""
    template = class_repetition(documents, None).template
    spans = [
        [span.text for span in document.own.left_out if span.reason is Borrowed.REPEATED]
        for document in (prepare(documents, repeated=template) if template else ())
    ]
    return [(text, len(holders)) for text, holders in distinct_passages(list(enumerate(spans))).items()]


def distinct_passages(held: Sequence[tuple[int, Sequence[str]]]) -> dict[str, frozenset[int]]:
    """From each holder's repeated spans: the longest passages, each once, with the holders who have most of it."""
    distinct = dict.fromkeys(text for _, texts in held for text in texts)
    spans = {text: set(shingles(word_hashes(text.split()), SHORTEST_QUESTION).tolist()) for text in distinct}
    phrases_by: dict[int, set[int]] = defaultdict(set)
    for holder, texts in held:
        phrases_by[holder].update(*map(spans.__getitem__, texts))
    passages: dict[str, frozenset[int]] = {}
    listed: set[int] = set()
    for text, phrases in sorted(spans.items(), key=lambda pair: -len(pair[1])):
        if len(phrases - listed) > len(phrases) / 2 and len(passages) < _PASSAGES_LISTED:
            passages[text] = frozenset(
                each for each, own in phrases_by.items() if len(own & phrases) > len(phrases) / 2
            )
            listed |= phrases
    return passages


def submission_keys(documents: Sequence[Document]) -> list[str]:
    """The same for a submission in any download. Two nameless files with one text get two keys."""
    seen: Counter[str] = Counter()
    keys = []
    for document in documents:
        content = document.text or document.sha256 or document.reason
        key = ascii((document.author_id or document.author or path_parts(str(document.id))[-1], content))
        seen[key] += 1
        keys.append(hashlib.sha256(f"{key}{seen[key]}".encode()).hexdigest())
    return keys


def joined(held: Sequence[Document], new: Sequence[Document]) -> list[Document]:
    """`held`, and those of `new` that are not among them."""
    return [*held, *not_among(held, new)]


def not_among(held: Sequence[Document], new: Sequence[Document]) -> list[Document]:
    keys = set(submission_keys(held))
    return [document for document, key in zip(new, submission_keys(new), strict=True) if key not in keys]


def student_numbers(documents: Sequence[Document]) -> list[int]:
    """From 1, in an order that is the same each time and says nothing of the names."""
    keys = [
        repr((each.author, each.author_id) if each.author_id else (each.id, index))
        for index, each in enumerate(documents)
    ]
    shuffled = sorted(set(keys), key=lambda key: hashlib.sha256(key.encode()).digest())
    numbers = {key: number for number, key in enumerate(shuffled, start=1)}
    return [numbers[key] for key in keys]
