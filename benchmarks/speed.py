"""Time `lusr score` and other detectors, each as a whole process on the CPU, on the same essays.

Usage: python benchmarks/speed.py CORPUS... [--essays 300] [--slow-essays 20] [--no-scaling] [--only NAME]...

Exits 1 if LUSR is under 4 times as fast as roberta-base (50 times with --fast), takes over 12 times as long for
10 times the input, or needs 2 GB.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from arithmetic import operations, peak_rates
from memory import peak_bytes

from lusr_core import LusrError, ZeroShotDetector
from lusr_core.cli.output import print_table, warn
from lusr_core.datasets.corpus import read_corpus
from lusr_core.locations import SENTENCE_WEIGHTS
from lusr_core.models.cache import CACHE_VARIABLE
from lusr_core.models.host import thread_count
from lusr_core.models.hub import locate
from lusr_core.prepared import PreparedDocument
from lusr_core.signals.tagger_files import TAGGER_CONFIG_FILE, TaggerConfig

SCALE = 10
LEAST_SPEED_UP, MAX_TIME_RATIO, MAX_GIGABYTES = 4, 12, 2
LEAST_FAST_SPEED_UP = 50
LUSR, FAST, ROBERTA = "lusr", "lusr-fast", "roberta-base"

Texts = tuple[str, ...]


@dataclass(frozen=True)
class Contender:
    command: tuple[str, ...]
    """It is given a JSON Lines file, and prints a row for each text."""
    models: tuple[str, ...]
    predicts_tokens: bool = False


@dataclass(frozen=True)
class Run:
    texts: Texts
    first: float
    """Seconds to the first row."""
    last: float
    seconds: float
    cpu_seconds: float
    gigabytes: float

    def seconds_for(self, texts: Texts) -> float:
        """For texts that it did not read, it is taken to keep the pace of those after its first."""
        unread = _words(texts) - _words(self.texts)
        return self.seconds + (unread and unread * (self.last - self.first) / _words(self.texts[1:]))


def contenders(only: Sequence[str]) -> dict[str, Contender]:
    backbone = TaggerConfig.load(SENTENCE_WEIGHTS / TAGGER_CONFIG_FILE).backbone
    base, instruct = "HuggingFaceTB/SmolLM2-135M", "HuggingFaceTB/SmolLM2-135M-Instruct"
    score = (sys.executable, "-m", "lusr_core", "score", "--json", "--device", "cpu")
    plain = (sys.executable, str(Path(__file__).with_name("plain_encoders.py")))
    roberta = "FacebookAI/roberta-base"
    known = {
        LUSR: Contender(score, ()),
        FAST: Contender((*score, "--fast"), ()),
        ROBERTA: Contender((*plain, "transformers", roberta), (roberta,)),
        "sentence-transformers": Contender((*plain, "sentence-transformers", backbone), (backbone,)),
        "binoculars": Contender((*score, "--detector", f"binoculars:{base},{instruct}"), (base, instruct), True),
        "fast-detectgpt": Contender((*score, "--detector", f"fast-detectgpt:{base}"), (base,), True),
    }
    if unknown := set(only) - set(known):
        raise LusrError(f"There is no {unknown.pop()} to time. Choose from: {', '.join(known)}.")
    return {name: each for name, each in known.items() if not only or name in (LUSR, *only)}


def draw_texts(paths: list[Path], count: int) -> Texts:
    """Essays first, and other genres if those run out. All can be scored, and no two open alike."""
    rows = read_corpus(paths)
    random.Random(0).shuffle(rows)
    texts: dict[str, str] = {}
    for row in sorted(rows, key=lambda row: not row.is_essay):
        if not PreparedDocument(row.own_text).reason:
            texts.setdefault(row.own_text[:100], row.own_text)
        if len(texts) == count:
            return tuple(texts.values())
    raise LusrError(f"This size needs {count} texts that can be scored, and the corpus has {len(texts)}.")


def run(contender: Contender, texts: Texts) -> Run:
    with tempfile.TemporaryDirectory() as folder, (Path(folder) / "log").open("w+") as log:
        essays = Path(folder) / "essays.jsonl"
        essays.write_text("".join(json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate(texts)))
        start = time.perf_counter()
        with subprocess.Popen([*contender.command, str(essays)], stdout=subprocess.PIPE, stderr=log) as process:
            rows = [(time.perf_counter() - start, json.loads(line)["score"]) for line in process.stdout or ()]
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status or sum(score is not None for _, score in rows) != len(texts):
            log.seek(0)
            raise LusrError(f"`{' '.join(contender.command)}` did not score every text. {log.read()[-1000:]}")
    return Run(texts, rows[0][0], rows[-1][0], seconds, usage.ru_utime + usage.ru_stime, peak_bytes(usage) / 1e9)


def workloads(texts: Texts, essays: int, scaling: bool) -> dict[str, Texts]:
    """A tenth as many documents are made longer, to keep the run short."""
    loads = {"usual": texts[:essays]}
    if scaling:
        count = max(2, essays // SCALE)
        loads["10x count"] = texts[: SCALE * essays]
        loads["10x length"] = tuple("\n\n".join(texts[first : SCALE * count : count]) for first in range(count))
    return loads


def _words(texts: Texts) -> int:
    return sum(len(text.split()) for text in texts)


def table(loads: dict[str, Texts], timed: dict[str, Contender], runs: dict[tuple[str, str], Run]) -> None:
    back_end, rates = ZeroShotDetector.from_pretrained(device="cpu").back_end, peak_rates()
    print(f"LUSR: {back_end}. Threads: {thread_count()}. Matrix multiplication, in billions of operations a second:")
    print(", ".join(f"{rate / 1e9:.0f} in {precision}" for precision, rate in rates.items()))
    rows = []
    for (load, name), done in runs.items():
        seconds = done.seconds_for(loads[load])
        needed = sum(operations(model, loads[load], timed[name].predicts_tokens) for model in timed[name].models)
        rows.append(
            {
                "Input": f"{load}: {len(loads[load])} x {_words(loads[load]) // len(loads[load])} words",
                "Detector": name,
                "Read": len(done.texts),
                "Seconds": f"{seconds:.1f}" + "*" * (done.texts != loads[load]),
                "Texts a second": len(loads[load]) / seconds,
                "First result, s": f"{done.first:.1f}",
                "Peak GB": f"{done.gigabytes:.2f}",
                "CPU seconds": f"{done.cpu_seconds:.1f}",
                "Of the CPU's rate": f"{needed / seconds / rates['fp32']:.0%}" if needed else "",
                "LUSR's speed-up": f"{seconds / runs[load, LUSR].seconds:.1f}",
            }
        )
    print_table(rows)
    print("* Projected from the texts read, by words. Memory and CPU seconds are for the texts read.")


def compare(options: argparse.Namespace) -> bool:
    timed = contenders(options.only)
    backbone = TaggerConfig.load(SENTENCE_WEIGHTS / TAGGER_CONFIG_FILE).backbone
    for model in {backbone, *(model for each in timed.values() for model in each.models)}:
        locate(model)  # any download happens before the clock starts
    wanted = max(options.essays, 2) * SCALE if options.scaling else options.essays
    texts = draw_texts(options.corpus, wanted)
    loads = workloads(texts, options.essays, options.scaling)
    building, *alone = (run(timed[LUSR], texts[:1]) for _ in range(4))
    run_once, runs = cache(run), {}
    for load, given in loads.items():
        for name, contender in timed.items():
            few = options.essays if name == ROBERTA and load != "10x length" else options.slow_essays
            few = max(2, few // SCALE) if load == "10x length" else few
            warn(f"Timing {name}: {load}")
            runs[load, name] = run_once(contender, given if name in (LUSR, FAST) else given[:few])
    ratios = {}
    if options.scaling:
        ratios["count"] = runs["10x count", LUSR].seconds / runs["usual", LUSR].seconds
        short = run(timed[LUSR], texts[: len(loads["10x length"])])
        ratios["length"] = runs["10x length", LUSR].seconds / short.seconds
    table(loads, timed, runs)
    usual = sorted(alone, key=lambda each: each.seconds)[1]
    print(f"One essay of {_words(usual.texts)} words from a new process: {usual.seconds:.2f} s, the median of three.")
    print(f"First use, which fills the cache: {building.seconds:.1f} s and {building.gigabytes:.2f} GB.")
    for name, ratio in ratios.items():
        print(f"Ten times the {name} takes {ratio:.1f} times as long.")
    own = [building, *(done for (_, name), done in runs.items() if name == LUSR)]
    least = {name: times for name, times in ((LUSR, LEAST_SPEED_UP), (FAST, LEAST_FAST_SPEED_UP)) if name in timed}
    gains = {name: runs["usual", ROBERTA].seconds / runs["usual", name].seconds for name in least if ROBERTA in timed}
    for name, gain in gains.items():
        print(f"{name} is {gain:.1f} times as fast as {ROBERTA}.")
    return (
        all(gain >= least[name] for name, gain in gains.items())
        and all(ratio <= MAX_TIME_RATIO for ratio in ratios.values())
        and all(done.gigabytes < MAX_GIGABYTES for done in own)
    )


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path)
    parser.add_argument("--essays", type=int, default=300, help="the usual size; LUSR and roberta-base read them all")
    parser.add_argument("--slow-essays", type=int, default=20, help="how many of them the other detectors read")
    parser.add_argument("--no-scaling", dest="scaling", action="store_false", help="the usual size alone")
    parser.add_argument("--only", action="append", default=[], metavar="NAME", help="time LUSR and this detector")
    options = parser.parse_args(arguments)
    if min(options.essays, options.slow_essays) < 2:
        parser.error("A pace needs at least two essays.")
    with tempfile.TemporaryDirectory() as empty:
        os.environ[CACHE_VARIABLE] = empty
        return int(not compare(options))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except LusrError as error:
        sys.exit(f"Error: {error}")
