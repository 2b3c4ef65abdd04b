"""Follow each sentence of a final text back to its drafts."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from .. import progress
from ..prepared import PreparedDocument
from ..text.sentences import Span
from ..text.windows import count_words
from .kept import kept_from
from .meaning import Meaning, MeaningReader
from .results import DraftSpan, Kind
from .reworded import REWORDING_FILE, RewordingModel, evidence

# A draft without full stops would be one sentence, and a long addition could hide behind a kept clause.
_LONGEST_SENTENCE = 80
_WORD = re.compile(r"\S+")


class DraftTracer:
    """Holds the models that tell kept, reworded and added sentences apart. The detector plays no part in that."""

    def __init__(self, reader: MeaningReader | None = None) -> None:
        self.model = RewordingModel.load(REWORDING_FILE)
        self.reader = reader or MeaningReader(self.model.meaning_model)

    def trace(self, drafts: Sequence[PreparedDocument], final: PreparedDocument) -> list[DraftSpan]:
        """A sentence is kept if any draft has its words, and else reworded if it rewords any. The first is named."""
        new, step = _sentences(final), 1 / (len(drafts) + 1)
        with progress.part(0, step):
            known = self.reader.read(list(new.values()))
        spans = [DraftSpan(*place, count_words(sentence), Kind.ADDED) for place, sentence in new.items()]
        for number, old in enumerate(map(_sentences, drafts)):
            with progress.part(step * (number + 1), step * (number + 2)):
                meanings = known | self.reader.read([sentence for sentence in old.values() if sentence not in known])
            places = list(old)
            for index, kind, sources in self._origins(list(old.values()), list(new.values()), meanings):
                if spans[index].kind not in (Kind.KEPT, kind):
                    found = tuple(places[source] for source in sources)
                    spans[index] = replace(spans[index], kind=kind, draft=number, sources=found)
        return spans

    def _origins(
        self, draft: Sequence[str], final: Sequence[str], meanings: Mapping[str, Meaning]
    ) -> Iterator[tuple[int, Kind, list[int]]]:
        """Each sentence of `final` that comes from `draft`, with the sentences that it comes from."""
        kept = kept_from(draft, final)
        sources, features = evidence([meanings[each] for each in draft], [meanings[each] for each in final], kept)
        for index, is_reworded in enumerate(self.model.is_reworded(features)):
            if kept[index]:
                yield index, Kind.KEPT, kept[index]
            elif is_reworded:
                yield index, Kind.REWORDED, sources[index]


def _sentences(document: PreparedDocument) -> dict[Span, str]:
    found = {}
    for start, end in document.sentences:
        words = [word.span() for word in _WORD.finditer(document.text, start, end)]
        pieces = math.ceil(2 * len(words) / _LONGEST_SENTENCE) if len(words) > _LONGEST_SENTENCE else 1
        for first, stop in pairwise(len(words) * piece // pieces for piece in range(pieces + 1)):
            found[words[first][0], words[stop - 1][1]] = document.text[words[first][0] : words[stop - 1][1]]
    return found
