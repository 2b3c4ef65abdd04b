"""How fast are `changes` and `embed` beside another checkout's, and how many boundaries differ?

Usage: python benchmarks/against_release.py REFERENCE CORPUS [--texts 100]

Each side uses its own shipped weights and settings. The times are of whole processes, after one run to warm the caches.
"""

import argparse
import json
import random
import tempfile
import time
from pathlib import Path

from same_rows import ROOT, Row, run

from lusr_core.cli.output import print_table
from lusr_core.datasets.corpus import read_corpus

_JOINED = 0.3


def essays(corpus: Path, count: int) -> list[Row]:
    """Some are half a person's and half a machine's, so that there are boundaries to compare."""
    draw, rows = random.Random(0), [row for row in read_corpus([corpus]) if row.is_essay and row.is_unedited]
    human, machine = (
        draw.sample([row.text for row in rows if row.label == own], count) for own in ("human", "machine")
    )
    texts = [
        f"{one[: one.rfind('.', 0, len(one) // 2) + 1]} {other[other.find('.', len(other) // 2) + 1 :]}"
        if number < _JOINED * count
        else (one, other)[number % 2]
        for number, (one, other) in enumerate(zip(human, machine, strict=True))
    ]
    return [{"id": number, "text": text} for number, text in enumerate(texts)]


def timed(checkout: Path, arguments: list[str]) -> tuple[list[Row], float]:
    start = time.perf_counter()
    return run(checkout, arguments)[0], time.perf_counter() - start


def boundaries(rows: list[Row]) -> set[tuple[int, int]]:
    """By the words before each, since the two may split sentences differently."""
    return {
        (row["id"], len(row["text"][: row["sentences"][gap][1]].split()))
        for row in rows
        for gap, marked in enumerate(row["changes"])
        if marked
    }


def report_boundaries(before: list[Row], after: list[Row]) -> None:
    """Checkouts can also differ in what they leave out, such as quotations, so those essays are counted apart too."""
    alike = {old["id"] for old, new in zip(before, after, strict=True) if old["sentences"] == new["sentences"]}
    for ids, kind in (
        ({row["id"] for row in before}, "essays"),
        (alike, "essays of which both read the same sentences"),
    ):
        old, new = (boundaries([row for row in rows if row["id"] in ids]) for rows in (before, after))
        print(f"In {len(ids)} {kind}: {len(old)} boundaries, {len(old - new)} gone, {len(new - old)} new.")


def main(reference: Path, corpus: Path, count: int) -> None:
    table, rows = [], essays(corpus, count)
    with tempfile.TemporaryDirectory() as scratch:
        one, many = Path(scratch, "one.jsonl"), Path(scratch, "many.jsonl")
        for path, own in ((one, rows[-1:]), (many, rows)):
            path.write_text("".join(json.dumps(row) + "\n" for row in own), encoding="utf-8")
        for command, *options in (["changes", "--json"], ["embed", "--out", "vectors.jsonl"]):
            for checkout in (reference, ROOT):
                run(checkout, [command, str(one), *options])
            (before, slow), (after, fast) = (timed(each, [command, str(many), *options]) for each in (reference, ROOT))
            alone = timed(ROOT, [command, str(one), *options])[1]
            table.append(
                {
                    "Command": command,
                    "Before, s": slow,
                    "Now, s": fast,
                    "Times as fast": slow / fast,
                    "One essay, s": alone,
                }
            )
            if command == "changes":
                report_boundaries(before, after)
    print_table(table)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("reference", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--texts", type=int, default=100)
    given = parser.parse_args()
    main(given.reference.resolve(), given.corpus, given.texts)
