"""Does this checkout give the rows that another gives with the same weights, and score as fast? Exits 1 if not.

Usage: python benchmarks/same_rows.py REFERENCE CORPUS [--checkout FOLDER] [--texts 200] [--cache FOLDER]

REFERENCE is a git checkout, whose weights both sides use. Its rows are cached. A row may have new fields.
"""

import argparse
import gzip
import hashlib
import json
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

Row = dict[str, Any]

ROOT = Path(__file__).parents[1]
# Scores are rounded to six decimals, so a sum in another order can move the last one.
TOLERANCE = 2e-6
# Two timings of the same code differ by about this much.
TIMING_NOISE = 1.1


def draw_texts(corpus: Path, count: int, max_words: int) -> list[Row]:
    """A seeded draw that takes from each source in turn. The texts stay as they were published."""
    sources = []
    for file in sorted(corpus.glob("*.jsonl.gz")):
        with gzip.open(file, "rt", encoding="utf-8") as lines:
            texts = [text for line in lines if len((text := json.loads(line)["text"]).split()) <= max_words]
        random.Random(file.name).shuffle(texts)
        sources.append([{"id": f"{file.name.split('.')[0]}-{n}", "text": text} for n, text in enumerate(texts)])
    return list(islice(filter(None, chain.from_iterable(zip_longest(*sources))), count))


def commands(reference: Path, texts: Path) -> dict[str, list[str]]:
    weights, examples = reference / "assets" / "weights", reference / "assets" / "examples"
    score = ["score", str(texts), "--json", "--model", str(weights / "sentences")]
    support = [f"--support={name}={examples / name}" for name in ("formal", "chatty")]
    return {
        "score": score,
        "match": ["match", str(texts), "--json", "--model", str(weights / "style"), *support],
        "changes": ["changes", str(texts), "--json", "--model", str(weights / "change")],
        "embed": ["embed", str(texts), "--out", "vectors.jsonl", "--model", str(weights / "style")],
    }


def run(checkout: Path, arguments: list[str]) -> tuple[list[Row], float]:
    """A command's rows, and its processor time in seconds, which other work on the computer hardly changes."""
    with tempfile.TemporaryDirectory() as folder:
        before = os.times()
        done = subprocess.run(
            [sys.executable, "-m", "lusr_core", *arguments, "--device", "cpu"],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(checkout)},
            capture_output=True,
            encoding="utf-8",
        )
        after = os.times()
        if done.returncode:
            sys.exit(f"`lusr {' '.join(arguments)}` failed in {checkout}:\n{done.stderr}")
        written = Path(folder, "vectors.jsonl")
        lines = written.read_text(encoding="utf-8") if written.is_file() else done.stdout
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return [json.loads(line) for line in lines.split("\n") if line], seconds


def reference_rows(reference: Path, arguments: list[str], cache: Path) -> list[Row]:
    """The arguments name the texts by their hash, so the commit and the arguments identify the rows."""
    commit = subprocess.check_output(["git", "-C", reference, "rev-parse", "HEAD"], text=True)
    file = cache / f"rows-{digest(json.dumps([commit, arguments]))}.json"
    if not file.is_file():
        file.write_text(json.dumps(run(reference, arguments)[0]), encoding="utf-8")
    return json.loads(file.read_text(encoding="utf-8"))


def digest(content: str) -> str:
    return hashlib.sha256(content.encode()).hexdigest()[:16]


def differences(old: Any, new: Any, field: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Each field of `old` that `new` lacks or changes, with both values."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            yield from differences(value, new.get(name, "<missing>"), f"{field}.{name}".lstrip("."))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for old_item, new_item in zip(old, new, strict=True):
            yield from differences(old_item, new_item, field)
    elif old != new and not (isinstance(old, float) and isinstance(new, float) and abs(old - new) <= TOLERANCE):
        yield field, old, new


def compare_rows(name: str, old: list[Row], new: list[Row]) -> bool:
    if len(old) != len(new):
        print(f"{name}: {len(new)} rows, where the reference has {len(old)}")
        return False
    found = [list(differences(*pair)) for pair in zip(old, new, strict=True)]
    with_result = sum(row["reason"] is None for row in old)
    print(f"{name}: {sum(map(bool, found))} of {len(old)} rows differ; {with_result} have a result in the reference")
    examples = {field: (row["id"], *values) for row, own in zip(old, found, strict=True) for field, *values in own}
    for field, count in Counter(field for own in found for field in {each[0] for each in own}).most_common():
        row_id, was, now = examples[field]
        print(f"  {field}, in {count} rows. In {row_id} it was {was!r:.80} and is {now!r:.80}")
    return not any(found)


def compare_speed(reference: Path, checkout: Path, arguments: list[str], repeats: int) -> bool:
    """The two take turns, and each keeps its best time, which leaves out any compiling on first use."""
    times = [[run(side, arguments)[1] for side in (reference, checkout)] for _ in range(repeats)]
    old, new = map(min, zip(*times, strict=True))
    print(f"score: {new:.1f} s of processor time, and {old:.1f} s in the reference (best of {repeats})")
    return new <= TIMING_NOISE * old


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path)
    parser.add_argument("corpus", type=Path, help="a folder of gzipped JSON Lines, one file a source")
    parser.add_argument("--checkout", type=Path, default=ROOT)
    parser.add_argument("--texts", type=int, default=200)
    parser.add_argument("--max-words", type=int, default=200)
    parser.add_argument("--repeats", type=int, default=2, help="timings of each side; 0 compares only the rows")
    parser.add_argument("--cache", type=Path, default=ROOT / "runs" / "same-rows")
    parser.add_argument("--reference-only", action="store_true", help="fill the cache, and compare nothing")
    options = parser.parse_args(arguments)
    reference, checkout, cache = options.reference.resolve(), options.checkout.resolve(), options.cache.resolve()
    for side in (reference, checkout):
        if not (side / "lusr_core").is_dir():  # Python would fall back on the installed package
            parser.error(f"{side} is not a checkout of LUSR.")
    drawn = draw_texts(options.corpus, options.texts, options.max_words)
    if not drawn or len(drawn) < options.texts:
        parser.error(f"{options.corpus} has {len(drawn)} texts of at most {options.max_words} words.")

    content = "".join(json.dumps(row) + "\n" for row in drawn)
    cache.mkdir(parents=True, exist_ok=True)
    texts = cache / f"texts-{digest(content)}.jsonl"
    texts.write_text(content, encoding="utf-8")
    wanted = commands(reference, texts)
    old = {name: reference_rows(reference, command, cache) for name, command in wanted.items()}
    if options.reference_only:
        return 0
    passed = [compare_rows(name, old[name], run(checkout, command)[0]) for name, command in wanted.items()]
    if options.repeats > 0:
        passed.append(compare_speed(reference, checkout, wanted["score"], options.repeats))
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
