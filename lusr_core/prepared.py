"""A document as every model reads it."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

from .documents.document import Document, as_documents
from .errors import InputError
from .text.characters import count_hidden, count_look_alikes
from .text.normalise import normalised_blocks
from .text.own_words import Borrowed, OwnWords, Phrase, own_words
from .text.screening import MIN_WORDS, reason_not_english, reason_not_scored
from .text.sentences import Span, split_blocks, split_sentences
from .text.windows import Window, count_words, cut_windows


class PreparedDocument:
    """A document's normalised text and its parts. Each part is worked out once, when it is first read.

    Every offset is into `text`.

    Args:
        document: A document, or a bare text.
        prompt: The assignment's prompt. Words copied from it are not the writer's own.
        repeated: Phrases that repeat across the writer's class, which are not the writer's own either.
    """

    def __init__(self, document: Document | str, prompt: str | None = None, repeated: Collection[Phrase] = ()) -> None:
        self.document = Document("1", document) if isinstance(document, str) else document
        self.id, self.author = self.document.id, self.document.author
        self.prompt, self.repeated = prompt, repeated

    @classmethod
    def verbatim(cls, text: str) -> Self:
        """For a `text` that is normalised already, and whose every word is to be read: an excerpt, for example."""
        prepared = cls(text)
        prepared._blocks = [text]
        prepared.own = OwnWords(text, [word.span() for word in re.finditer(r"\S+", text)])
        return prepared

    def leaving_out(self, prompt: str | None, repeated: Collection[Phrase] = ()) -> Self:
        """This document without the words of `prompt` and the `repeated` phrases too. It is not normalised again."""
        prompt, repeated = prompt or self.prompt, repeated or self.repeated
        if prompt == self.prompt and repeated is self.repeated:
            return self
        other = type(self)(self.document, prompt, repeated)
        other._blocks = self._blocks
        return other

    @cached_property
    def text(self) -> str:
        """The normalised text: one space between words, and one newline between paragraphs."""
        return "\n".join(self._blocks)

    @cached_property
    def sentences(self) -> list[Span]:
        """`(start, end)` of each sentence. A list item or a heading is one, even without a full stop."""
        return split_blocks(self._blocks)

    @property
    def sentence_texts(self) -> list[str]:
        """Each of `sentences`, on one line."""
        return [self.text[start:end].replace("\n", " ") for start, end in self.sentences]

    @cached_property
    def windows(self) -> list[Window]:
        """The whole text, in windows of about 90 words."""
        return cut_windows(self.text)

    @cached_property
    def own(self) -> OwnWords:
        """The writer's own words: the text without quotations, reference lists, the prompt and repeated phrases."""
        return own_words(self.text, self.prompt, self.repeated)

    @cached_property
    def own_windows(self) -> list[Window]:
        """The own words in windows. A window's `start` and `end` can enclose words that its `text` leaves out."""
        return self._placed(cut_windows(self.own.text))

    @cached_property
    def own_sentences(self) -> list[Window]:
        """As `own_windows`, with one sentence in each. No line break can move their edges."""
        texts = (self.own.text[start:end].replace("\n", " ") for start, end in split_sentences(self.own.text))
        return self._placed([Window(0, 0, count_words(text), text) for text in texts])

    @cached_property
    def reason(self) -> str | None:
        """Why the own words cannot be scored, or None if they can."""
        if self.document.reason or not self.own.left_out or len(self.own.spans) >= MIN_WORDS:
            return self.document.reason or reason_not_scored(self.own.text)
        is_shared = any(span.reason is Borrowed.REPEATED for span in self.own.left_out)
        given = "what repeats across the class" if is_shared else "the prompt"
        return (
            f"Too little is left to score: without quotations, references and {given}, "
            f"the text has {len(self.own.spans)} of the {MIN_WORDS} words needed."
        )

    @cached_property
    def language_reason(self) -> str | None:
        """Why the document is unreadable or not English, or None."""
        return self.document.reason or reason_not_english(self.text)

    def screened(self, min_words: int) -> Document:
        """The document with its normalised text, and a reason unless that is English prose of `min_words` or more."""
        reason = self.document.reason or reason_not_scored(self.text, min_words)
        return replace(self.document, text=self.text, reason=reason)

    @cached_property
    def hidden_characters(self) -> int:
        """How many zero-width characters normalising removed."""
        return count_hidden(self.document.text)

    @cached_property
    def look_alike_letters(self) -> int:
        """How many letters of other scripts normalising made Latin."""
        return count_look_alikes(self.document.text)

    @cached_property
    def _blocks(self) -> list[str]:
        return normalised_blocks(self.document.text)

    def _placed(self, windows: Sequence[Window]) -> list[Window]:
        """Consecutive windows of the own words, moved to their places in the whole text."""
        placed, first = [], 0
        for window in windows:
            start, end = self.own.spans[first][0], self.own.spans[first + window.words - 1][1]
            placed.append(Window(start, end, window.words, window.text))
            first += window.words
        return placed


Text = str | Document | PreparedDocument
Texts = Iterable[Text]


def prepare(
    texts: Texts | Text, prompt: str | None = None, repeated: Collection[Phrase] = ()
) -> Iterator[PreparedDocument]:
    """Each of the `texts` with this `prompt` and these `repeated` phrases. Bare strings are numbered from 1."""
    if not isinstance(prompt, str | None):
        raise InputError(f"The prompt must be text, not {type(prompt).__name__}.")

    def prepared(number: int, text: Text) -> PreparedDocument:
        if isinstance(text, PreparedDocument):
            return text.leaving_out(prompt, repeated)
        document = text if isinstance(text, Document) else replace(next(as_documents([text])), id=str(number))
        return PreparedDocument(document, prompt, repeated)

    return (prepared(*numbered) for numbered in enumerate([texts] if isinstance(texts, Text) else texts, start=1))
