"""A document as every model reads it."""

import re
from bisect import bisect_left
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

from .documents.document import Document, as_documents, within_limit
from .errors import InputError
from .text import warnings
from .text.blocks import Block, BlockKind
from .text.characters import count_hidden, count_look_alikes
from .text.citations import without_citations
from .text.disguises import Disguise
from .text.ligatures import mend_ligatures
from .text.own_words import Borrowed, OwnWords, mark_words
from .text.pages import page_starts
from .text.screening import MIN_WORDS, NOT_PROSE, reads_as_sentences, reason_not_english, reason_not_scored
from .text.sentences import Span, split_blocks, split_sentences
from .text.shingles import Phrase
from .text.structure import Structure, read_structure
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
        self.document = within_limit(Document("1", document) if isinstance(document, str) else document)
        self.id, self.author = self.document.id, self.document.author
        self.prompt, self.repeated = prompt, repeated
        self.readings: dict[Hashable, Any] = {}
        """What has been read in this text, by what read it. The copies that leave words out share it."""

    @classmethod
    def verbatim(cls, text: str) -> Self:
        """For a `text` that is normalised already, and whose every word is to be read: an excerpt, for example."""
        prepared = cls(text)
        prepared._structure = Structure([text])
        prepared.own = OwnWords(text, [word.span() for word in re.finditer(r"\S+", text)])
        return prepared

    def leaving_out(self, prompt: str | None, repeated: Collection[Phrase] = ()) -> Self:
        """This document without the words of `prompt` and the `repeated` phrases too. It is not normalised again."""
        prompt, repeated = prompt or self.prompt, repeated or self.repeated
        if prompt == self.prompt and repeated is self.repeated:
            return self
        other = type(self)(self.document, prompt, repeated)
        other._structure, other.readings = self._structure, self.readings
        return other

    @cached_property
    def text(self) -> str:
        """The normalised text: one space between words, and one newline between paragraphs."""
        return "\n".join(self._structure.paragraphs)

    @cached_property
    def sentences(self) -> list[Span]:
        """`(start, end)` of each sentence. A list item or a heading is one, even without a full stop."""
        return split_blocks(self._structure.paragraphs)

    @property
    def sentence_texts(self) -> list[str]:
        """Each of `sentences`, on one line."""
        return [self.text[start:end].replace("\n", " ") for start, end in self.sentences]

    @cached_property
    def pages(self) -> dict[int, int]:
        """By offset, each page's number, at the first paragraph that starts on it. Only PDFs and slides have them."""
        return page_starts(self.text, self.document.blocks)

    @cached_property
    def windows(self) -> list[Window]:
        """The whole text, in windows of about 90 words."""
        return cut_windows(self.text)

    @cached_property
    def own(self) -> OwnWords:
        """The writer's own words: without quotations, references, notes, tables, code, the prompt and repeated text."""
        key = "words", self.prompt
        if key not in self.readings:
            self.readings[key] = mark_words(self.text, self.prompt, self._structure.marked)
        own: OwnWords = self.readings[key].own(self.repeated)
        return replace(own, wholly_quoted=True) if self._structure.wholly_quoted else own

    @cached_property
    def own_alone(self) -> Self:
        """The own words as a text by themselves."""
        alone = self.verbatim(self.own.text)
        alone.readings = self.readings
        return alone

    @cached_property
    def left_out_prose(self) -> Self | None:
        """The quotations, tables and references as a text of their own, if they are most of this one and are prose."""
        kinds = (Borrowed.QUOTATION, Borrowed.TABLE, Borrowed.REFERENCES)
        spans = [span for span in self.own.left_out if span.reason in kinds]
        if sum(span.words for span in spans) <= len(self.own.spans):
            return None
        text = without_citations(" ".join(" ".join(span.text.strip('"').split()) for span in spans))
        return self.verbatim(text) if reads_as_sentences(text) and not reason_not_scored(text) else None

    @cached_property
    def sentences_with_own_words(self) -> list[Span]:
        """`sentences`, without those that are wholly left out."""
        spans = self.own.spans
        return [
            (start, end)
            for start, end in self.sentences
            if (first := bisect_left(spans, start, key=lambda span: span[1] - 1)) < len(spans) and spans[first][0] < end
        ]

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
        data = sum(span.words for span in self.own.left_out if span.reason in (Borrowed.TABLE, Borrowed.CODE))
        if data > sum(span.words for span in self.own.left_out) / 2:
            return NOT_PROSE if data > 4 * len(self.own.spans) else self._too_little("tables and code")
        is_shared = any(span.reason is Borrowed.REPEATED for span in self.own.left_out)
        given = "what repeats across the class" if is_shared else "the prompt"
        return self._too_little(f"quotations, references and {given}")

    @cached_property
    def language_reason(self) -> str | None:
        """Why the document is unreadable or not English, or None."""
        return self.document.reason or reason_not_english(self.own.text or self.text)

    def screened(self, min_words: int) -> Document:
        """The document as its own words, with a reason unless they are English prose of `min_words` or more."""
        text = self.own.text if self.own.left_out else self.text
        reason = self.document.reason or (reason_not_scored(text, min_words) if text else self.reason)
        return replace(self.document, text=text, reason=reason, warnings=self.warnings)

    @cached_property
    def hidden_characters(self) -> int:
        """How many zero-width characters normalising removed."""
        return count_hidden(self.document.text)

    @cached_property
    def look_alike_letters(self) -> int:
        """How many look-alikes normalising changed into the letters that they stand for."""
        return count_look_alikes(self.document.text) + self._structure.mended[Disguise.LOOK_ALIKE]

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        """What the user should know of how the text was read."""
        return (
            *self.document.warnings,
            *warnings.comments(self.set_apart),
            *warnings.mended_letters(mend_ligatures(self.document.text)[1]),
            *warnings.disguised_characters(self.hidden_characters, self.look_alike_letters),
            *warnings.mended_typing(self._structure.mended),
            *warnings.mostly_left_out(sum(span.words for span in self.own.left_out), len(self.own.spans)),
        )

    @property
    def set_apart(self) -> tuple[Block, ...]:
        """The footnotes, comments and hidden words, which are no part of `text`."""
        return (*(block for block in self.document.blocks if block.stands_apart), *self._structure.comments)

    @cached_property
    def _structure(self) -> Structure:
        return read_structure(self.document.blocks or [Block(BlockKind.PROSE, self.document.text)])

    def _too_little(self, left_out: str) -> str:
        return (
            f"Too little is left to score: without {left_out}, "
            f"the text has {len(self.own.spans)} of the {MIN_WORDS} words needed."
        )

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
