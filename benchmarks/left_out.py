"""Which words of human texts does this checkout leave out, that an earlier one scored? Exits 1 past 1%.

Usage: python benchmarks/left_out.py REFERENCE CORPUS... [--show 20]

REFERENCE is a git checkout. Read the passages that are shown, to see how many of them are mistakes.
"""

import argparse
import json
import random
import subprocess
import sys
from pathlib import Path

from lusr_core.datasets.corpus import read_corpus
from lusr_core.prepared import PreparedDocument

MOST_LEFT_OUT = 0.01

_IN_THE_REFERENCE = """
import json, sys
from lusr_core.text.normalise import normalise
from lusr_core.text.own_words import own_words
print(json.dumps([[span.text for span in own_words(normalise(text)).left_out] for text in json.load(sys.stdin)]))
"""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--show", type=int, default=20)
    options = parser.parse_args()
    texts = [row.text for row in read_corpus(options.corpora) if row.label == "human"]
    command = [sys.executable, "-c", _IN_THE_REFERENCE]
    earlier = json.loads(subprocess.check_output(command, input=json.dumps(texts).encode(), cwd=options.reference))
    total, found = 0, []
    for document, before in zip(map(PreparedDocument, texts), earlier, strict=True):
        total += len(document.text.split())
        found += [span for span in document.own.left_out if not any(span.text in passage for passage in before)]
    for span in random.Random(0).sample(found, min(options.show, len(found))):
        print(f"{span.reason}, {span.words} words: {span.text[:200]!r}")
    words = sum(span.words for span in found)
    print(f"{words:,} of the {total:,} words of {len(texts)} texts are newly left out ({words / total:.2%}).")
    return int(words >= MOST_LEFT_OUT * total)


if __name__ == "__main__":
    sys.exit(main())
