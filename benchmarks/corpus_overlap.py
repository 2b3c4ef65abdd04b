"""Count the texts of a report corpus that share a long run of words with a training corpus.

Usage: python benchmarks/corpus_overlap.py REPORT_CORPUS TRAINING_CORPUS...
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from lusr_core.datasets.rows import corpus_files, json_lines

# Every run of the report corpus is indexed, and training text is read in steps: 2 x 13 - 1 shared words always show.
RUN_WORDS = 13


def texts(corpus: str) -> Iterator[tuple[str, list[str]]]:
    for file in corpus_files(Path(corpus)):
        for _, fields in json_lines(file):
            for name in fields.keys() & {"text", "paraphrase"}:
                yield "/".join(file.parts[-3:]), re.findall(r"[a-z]+", fields[name].lower())


def runs(words: list[str], step: int) -> Iterator[int]:
    return (hash(tuple(words[start : start + RUN_WORDS])) for start in range(0, len(words) - RUN_WORDS + 1, step))


def main(report: str, *training: str) -> None:
    owners = {run: index for index, (_, words) in enumerate(texts(report)) for run in runs(words, 1)}
    shared: dict[str, list[int]] = defaultdict(list)
    for file, words in (text for corpus in training for text in texts(corpus)):
        if count := sum(run in owners for run in runs(words, RUN_WORDS)):
            shared[file].append(count * RUN_WORDS)
    for file, counts in shared.items():
        print(f"{file}: {len(counts)} texts share a run with {report}; the most that one shares is {max(counts)} words")
    print(f"{sum(map(len, shared.values()))} training texts in all")


if __name__ == "__main__":
    main(*sys.argv[1:])
