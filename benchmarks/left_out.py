"""Does this checkout's reading flag more human texts than an earlier one's? Exits 1 if so.

Usage: python benchmarks/left_out.py REFERENCE CORPUS... [--show 20] [--words-only]

REFERENCE is a git checkout. This checkout's detector judges both readings of each text whose scored words differ.
Read the passages that are shown, to see how many of them are mistakes.
"""

import argparse
import json
import os
import random
import subprocess
import sys
from collections import defaultdict
from difflib import SequenceMatcher
from pathlib import Path

from lusr_core import PreparedDocument, ZeroShotDetector
from lusr_core.datasets.corpus import read_corpus

_IN_THE_REFERENCE = """
import json, sys
from lusr_core.prepared import PreparedDocument
print(json.dumps([PreparedDocument(text).own.text for text in json.load(sys.stdin)]))
"""
_CHANGES = {"insert": "newly kept", "delete": "newly left out", "replace": "mended"}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--show", type=int, default=20)
    parser.add_argument("--words-only", action="store_true")
    options = parser.parse_args()
    texts = [row.text for row in read_corpus(options.corpora) if row.label == "human"]
    environment = os.environ | {"PYTHONPATH": str(options.reference.resolve())}
    command = [sys.executable, "-BPc", _IN_THE_REFERENCE]
    earlier = json.loads(subprocess.check_output(command, input=json.dumps(texts).encode(), env=environment))
    readings = zip(earlier, (PreparedDocument(text).own.text for text in texts), strict=True)
    changed = [(old, new) for old, new in readings if old != new]
    print(f"The scored words of {len(changed):,} of {len(texts):,} texts differ.")
    show_changes(changed, options.show)
    if options.words_only:
        return 0
    detector = ZeroShotDetector.from_pretrained()
    before, after = (
        [each.verdict.is_flag for each in detector.score_many([PreparedDocument.verbatim(p[side]) for p in changed])]
        for side in (0, 1)
    )
    newly = sum(new and not old for old, new in zip(before, after, strict=True))
    print(f"Of those, {sum(before)} were flagged and {sum(after)} are, {newly} of them newly.")
    return int(sum(after) > sum(before))


def show_changes(changed: list[tuple[str, str]], count: int) -> None:
    passages: dict[str, list[list[str]]] = defaultdict(list)
    for pair in changed:
        old, new = (text.split() for text in pair)
        bare_old, bare_new = ([word.rstrip(".,;:!?") for word in words] for words in (old, new))
        for kind, start, stop, new_start, new_stop in SequenceMatcher(None, bare_old, bare_new).get_opcodes():
            passages[kind].append(old[start:stop] or new[new_start:new_stop])
    for change, name in _CHANGES.items():
        print(f"{sum(map(len, passages[change])):,} words are {name}, in {len(passages[change]):,} passages.")
        for words in random.Random(0).sample(passages[change], min(count, len(passages[change]))):
            print(f"  {len(words)}: {' '.join(words)[:200]}")


if __name__ == "__main__":
    sys.exit(main())
