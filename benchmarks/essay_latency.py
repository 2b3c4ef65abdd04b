"""Time one 600-word essay once the model is loaded, and report the process's peak memory. Exits 1 past the limits."""

import resource
import statistics
import sys
import time
from itertools import cycle, islice

from lusr_core import ZeroShotDetector
from lusr_core.locations import ASSETS
from lusr_core.models.host import thread_count

WORDS = 600
RUNS = 20
MAX_SECONDS = 1.0
MAX_GIGABYTES = 2.0


def main() -> int:
    examples = " ".join(path.read_text(encoding="utf-8") for path in sorted((ASSETS / "examples").rglob("*.txt")))
    detector = ZeroShotDetector.from_pretrained()
    seconds = []
    for run in range(RUNS):
        # No window may repeat, since the detector remembers their scores.
        essay = " ".join(islice(cycle(examples.split()), WORDS)).replace(" the ", f" the {run + 2} ")
        start = time.perf_counter()
        result = detector.score(essay)
        seconds.append(time.perf_counter() - start)
        if result.reason:
            sys.exit(f"The essay was not scored: {result.reason}")
    # The peak is in bytes on macOS and in kibibytes on Linux.
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    print(f"{result.words} words, {RUNS} runs, {detector.back_end}, {thread_count()} threads")
    print(f"first {seconds[0]:.2f} s, median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s")
    print(f"peak memory {gigabytes:.2f} GB")
    return int(max(seconds) >= MAX_SECONDS or gigabytes >= MAX_GIGABYTES)


if __name__ == "__main__":
    sys.exit(main())
