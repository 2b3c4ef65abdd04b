"""Time style change on 100 and on 1,000 sentences. Exits 1 if the longer takes over twelve times as long.

Usage: python benchmarks/change_scaling.py [ESSAYS]

With ESSAYS, it also times the first twenty of about 1,000 words. To time another checkout, put it in PYTHONPATH.
"""

import random
import statistics
import sys
import time
from itertools import islice

from lusr_core import StyleChangeDetector, read_documents
from lusr_core.locations import ASSETS

MAX_RATIO = 12
RUNS = 3
ESSAYS, ESSAY_WORDS = 20, range(950, 1051)


def document(sentences: int) -> str:
    """No sentence repeats, since a repeat would be encoded only once."""
    words = [word for word in (ASSETS / "examples" / "essay.txt").read_text(encoding="utf-8").split() if word.isalpha()]
    generator = random.Random(0)
    return " ".join(f"The {' '.join(generator.choices(words, k=9 + number % 20))} here." for number in range(sentences))


def fastest(detector: StyleChangeDetector, sentences: int) -> float:
    text, seconds = document(sentences), []
    for _ in range(RUNS):
        start = time.perf_counter()
        result = detector.detect(text)
        seconds.append(time.perf_counter() - start)
        if len(result.probabilities) < 0.98 * sentences:
            sys.exit(f"Only {len(result.probabilities)} gaps were read: {result.reason}")
    return min(seconds)


def time_essays(detector: StyleChangeDetector, path: str) -> None:
    seconds = []
    for essay in islice((each for each in read_documents(path) if len(each.text.split()) in ESSAY_WORDS), ESSAYS):
        start = time.perf_counter()
        detector.detect(essay)
        seconds.append(time.perf_counter() - start)
    mean, longest = statistics.mean(seconds), max(seconds)
    print(f"{len(seconds)} essays of about 1,000 words: {mean:.2f} s on average, and {longest:.2f} s at most")


def main() -> int:
    detector = StyleChangeDetector.from_pretrained()
    short, long = fastest(detector, 100), fastest(detector, 1000)
    print(f"100 sentences {short:.2f} s, 1,000 sentences {long:.2f} s, ratio {long / short:.1f}")
    for path in sys.argv[1:]:
        time_essays(detector, path)
    return int(long > MAX_RATIO * short)


if __name__ == "__main__":
    sys.exit(main())
