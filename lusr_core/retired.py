"""Functions of the first release that LUSR no longer calls, kept for programs that do. `moved` serves them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from .documents.document import Document
from .errors import InputError
from .prepared import PreparedDocument, Texts, prepare
from .text.own_words import OwnWords, Phrase
from .text.sentences import Span

if TYPE_CHECKING:
    from .encoder.config import Precision
    from .encoder.embedders import Embedder
    from .encoder.style_encoder import StyleEncoder
    from .signals.sphere_head import SphereHead

Item = TypeVar("Item")


@dataclass(frozen=True)
class Submission:
    document: Document
    own: OwnWords
    hidden_characters: int
    look_alike_letters: int


def read_submission(document: Document, prompt: str | None = None, repeated: Collection[Phrase] = ()) -> Submission:
    prepared = PreparedDocument(document, prompt, repeated)
    screened = replace(document, text=prepared.text, reason=prepared.reason)
    return Submission(screened, prepared.own, prepared.hidden_characters, prepared.look_alike_letters)


def screen(document: Document, min_words: int) -> Document:
    return PreparedDocument(document).screened(min_words)


def screened_groups(texts: Texts, encoder: "StyleEncoder", min_words: int) -> Iterator[list[Document]]:
    from .encoder.batching import encoding_groups

    return encoding_groups((document.screened(min_words) for document in prepare(texts)), encoder)


def read_prose(text: str) -> tuple[str, list[Span]]:
    prepared = PreparedDocument(text)
    return prepared.text, prepared.sentences


def prose_sentences(text: str) -> list[str]:
    return PreparedDocument(text).sentence_texts


def load_weights(
    folder: Path, device: str | None, precision: "Precision | None"
) -> tuple["StyleEncoder", "SphereHead"]:
    from .signals.sphere import SphereSignal

    signal = SphereSignal.load(folder, device, precision)
    return signal.encoder, signal.head


def weights_hash(encoder: "StyleEncoder", head: "SphereHead") -> str:
    from .signals.sphere import SphereSignal

    return SphereSignal(encoder, head).fingerprint


def as_embedder(model: Any, name: str) -> "Embedder":
    if not hasattr(model, "encode"):
        raise InputError(f"{name} gives scores, and this needs an encoder, such as sbert or encoder:FOLDER.")
    return model
