"""Plant reworded copies among real essays, and count those that `lusr overlap` finds.

Usage: python benchmarks/copying.py CORPUS [--essays 300] [--copies 60] [--writers 2] [--changed 0.1] [--seed 0]

Exits 1 if under 95% are found among up to 300 essays, or if the command takes two minutes or 2 GB.
--writers is how many essays hold each passage. --show prints the other pairs.
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from itertools import combinations
from pathlib import Path

from memory import peak_bytes

from lusr_core.datasets.corpus import read_corpus

COPIED_WORDS, CLASS_SIZE = 100, 300
LEAST_FOUND, MOST_SECONDS, MOST_GIGABYTES = 0.95, 120, 2


def reworded(words: list[str], share: float, others: list[str], generator: random.Random) -> list[str]:
    """Most changes replace a word. The rest drop one or add one."""
    changed = list(words)
    for place in sorted(generator.sample(range(len(words)), round(share * len(words))), reverse=True):
        new = generator.choice(others)
        changed[place : place + 1] = generator.choice([[new], [new], [new], [], [words[place], new]])
    return changed


def plant(essays: list[str], copies: int, writers: int, share: float, generator: random.Random) -> list[list[int]]:
    """Changes `essays`, and returns those that hold each passage. No essay holds two."""
    long = [index for index, essay in enumerate(essays) if len(essay.split()) >= COPIED_WORDS]
    chosen = generator.sample(long, writers * copies)
    groups = [chosen[first::copies] for first in range(copies)]
    for source, *targets in groups:
        words = essays[source].split()
        start = generator.randint(0, len(words) - COPIED_WORDS)
        for target in targets:
            host = essays[target].split(" ")
            place = generator.randint(0, len(host))
            host[place:place] = reworded(words[start : start + COPIED_WORDS], share, essays[target].split(), generator)
            essays[target] = " ".join(host)
    return groups


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--essays", type=int, default=CLASS_SIZE)
    parser.add_argument("--copies", type=int, default=60)
    parser.add_argument("--writers", type=int, default=2)
    parser.add_argument("--changed", type=float, default=0.1)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args()
    generator = random.Random(options.seed)
    essays = generator.sample([row.text for row in read_corpus([options.corpus])], options.essays)
    groups = plant(essays, options.copies, options.writers, options.changed, generator)
    planted = {frozenset(pair) for group in groups for pair in combinations(group, 2)}

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "essays.jsonl"
        file.write_text("".join(json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate(essays)))
        start = time.perf_counter()
        command = [sys.executable, "-m", "lusr_core", "overlap", "--json", str(file)]
        printed = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
        seconds = time.perf_counter() - start
    gigabytes = peak_bytes(resource.getrusage(resource.RUSAGE_CHILDREN)) / 1e9
    rows = map(json.loads, printed.splitlines())
    found = {frozenset((row["id"], match["id"])): match for row in rows for match in row["matches"]}

    others = {pair: match for pair, match in found.items() if pair not in planted}
    for pair, match in others.items() if options.show else ():
        print(f"{sorted(pair)}, {match['words']} words: {' [...] '.join(match['other_passages'])}\n")
    named = set().union(*(planted & set(found)))
    copies = [target for _, *targets in groups for target in targets]
    hits = len(named.intersection(copies))
    print(f"{hits} of {len(copies)} planted copies found, and {len(others)} other pairs.")
    print(f"{len(essays):,} essays took {seconds:.1f} s and {gigabytes:.2f} GB.")
    missed = len(essays) <= CLASS_SIZE and hits < LEAST_FOUND * len(copies)
    return int(missed or seconds >= MOST_SECONDS or gigabytes >= MOST_GIGABYTES)


if __name__ == "__main__":
    sys.exit(main())
