"""The steps before the encoder, shared by every detector: normalise, screen, group."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

from ..documents.document import Document, as_documents
from ..text.characters import count_hidden, count_look_alikes
from ..text.normalise import normalise
from ..text.own_words import Borrowed, OwnWords, Phrase, own_words
from ..text.screening import MIN_WORDS, reason_not_scored

if TYPE_CHECKING:
    from ..encoder.style_encoder import StyleEncoder

Texts = Iterable[str | Document]
Item = TypeVar("Item")

_DOCUMENTS_ON_A_GPU = 64


@dataclass(frozen=True)
class Submission:
    """A document as zero-shot detection reads it."""

    document: Document
    """Normalised, with a reason if it cannot be judged."""
    own: OwnWords
    hidden_characters: int
    look_alike_letters: int


def read_submission(document: Document, prompt: str | None = None, repeated: Collection[Phrase] = ()) -> Submission:
    text = normalise(document.text)
    own = own_words(text, prompt, repeated)
    if own.left_out and len(own.spans) < MIN_WORDS:
        is_shared = any(each.reason is Borrowed.REPEATED for each in own.left_out)
        given = "what repeats across the class" if is_shared else "the prompt"
        reason: str | None = (
            f"Too little is left to score: without quotations, references and {given}, "
            f"the text has {len(own.spans)} of the {MIN_WORDS} words needed."
        )
    else:
        reason = reason_not_scored(own.text)
    screened = replace(document, text=text, reason=document.reason or reason)
    return Submission(screened, own, count_hidden(document.text), count_look_alikes(document.text))


def screen(document: Document, min_words: int) -> Document:
    """The document normalised, with a reason if it cannot be judged."""
    text = normalise(document.text)
    return replace(document, text=text, reason=document.reason or reason_not_scored(text, min_words))


def screened_groups(texts: Texts, encoder: "StyleEncoder", min_words: int) -> Iterator[list[Document]]:
    return encoding_groups((screen(document, min_words) for document in as_documents(texts)), encoder)


def encoding_groups(documents: Iterator[Item], encoder: "StyleEncoder") -> Iterator[list[Item]]:
    """Documents to encode together."""
    while group := list(islice(documents, _group_size(encoder))):
        yield group


def _group_size(encoder: "StyleEncoder") -> int:
    """One document fills a CPU, and its score then owes nothing to its neighbours."""
    return 1 if encoder.device.type == "cpu" else _DOCUMENTS_ON_A_GPU
