"""Embed the Explore tab's reference texts: `python benchmarks/write_map_reference.py CORPUS`.

Run it again when the style weights change.
"""

import random
import sys
from pathlib import Path

from lusr_core import StyleEncoder
from lusr_core.datasets.corpus import corpus_name, read_corpus, sample_corpus
from lusr_core.explore.map_reference import (
    MAP_REFERENCE,
    SEMANTIC,
    STYLE,
    MapRecord,
    MapReference,
    ReferencePoint,
)
from lusr_core.models.hub import MEANING_MODEL
from lusr_core.text.screening import reason_not_scored
from lusr_core.text.windows import opening
from trainers.baselines.embedders import SentenceEmbedder
from trainers.data.cleaning import clean, has_placeholder

TEXTS_A_LABEL = 120
DRAWN_A_SOURCE = 12
MAX_WORDS = 130


def main(corpus: Path) -> None:
    rows = [row for row in read_corpus([corpus]) if row.label == "human" or row.is_generated]
    drawn = [(row, opening(clean(row), MAX_WORDS)) for row in sample_corpus(rows, DRAWN_A_SOURCE)]
    usable = [(row, text) for row, text in drawn if not reason_not_scored(text) and not has_placeholder(text)]
    chosen = [
        pair
        for label in ("human", "machine")
        for pair in random.Random(0).sample([pair for pair in usable if pair[0].label == label], TEXTS_A_LABEL)
    ]
    style, texts = StyleEncoder.from_pretrained(), [text for _, text in chosen]
    record = MapRecord(
        style_weights_hash=style.weights_hash,
        semantic_model=MEANING_MODEL,
        corpus=corpus_name([corpus]),
        max_words=MAX_WORDS,
        points=[
            ReferencePoint(label=row.label, source=row.source, generator=row.generator if row.is_generated else None)
            for row, _ in chosen
        ],
    )
    vectors = {STYLE: style.encode(texts), SEMANTIC: SentenceEmbedder(MEANING_MODEL, style.device).encode(texts)}
    MapReference(record, vectors).save(MAP_REFERENCE)


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
