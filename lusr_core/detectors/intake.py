"""The steps before the encoder, shared by every detector: normalise, screen, group."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from ..documents.document import Document, as_documents
from ..encoder.style_encoder import StyleEncoder
from ..text.normalise import normalise
from ..text.screening import reason_not_scored

Texts = Iterable[str | Document]

_DOCUMENTS_ON_A_GPU = 64


def screen(document: Document, min_words: int) -> Document:
    """The document normalised, with a reason if it cannot be judged."""
    text = normalise(document.text)
    return replace(document, text=text, reason=document.reason or reason_not_scored(text, min_words))


def screened_groups(texts: Texts, encoder: StyleEncoder, min_words: int) -> Iterator[list[Document]]:
    """Documents to encode together."""
    size = _group_size(encoder)
    documents = as_documents(texts)
    while group := [screen(document, min_words) for document in islice(documents, size)]:
        yield group


def _group_size(encoder: StyleEncoder) -> int:
    """One document fills a CPU, and its score then owes nothing to its neighbours."""
    return 1 if encoder.device.type == "cpu" else _DOCUMENTS_ON_A_GPU
