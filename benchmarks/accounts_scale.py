"""Processor time and peak memory of `lusr accounts` on 10,000 short texts and on 100,000.

`python benchmarks/accounts_scale.py [OPTION...]`, from the checkout. The options, such as `--fast`, go to the command.
Exits 1 if ten times the input takes over twelve times as long, or 2 GB.
"""

import csv
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from made_up import made_up_text
from memory import peak_bytes

from lusr_core.documents.limits import MEGABYTE

TEXTS, WORDS, TEXTS_AN_ACCOUNT = 10_000, 15, 10
MAX_RATIO, MAX_MEGABYTES = 12, 2000


def measure(texts: int, folder: Path, options: list[str]) -> tuple[float, float]:
    accounts = texts // TEXTS_AN_ACCOUNT
    with (corpus := folder / "corpus.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [("author", "text"), *((n % accounts, made_up_text(n, WORDS)) for n in range(texts))]
        )
    command = [sys.executable, "-m", "lusr_core", "accounts", str(corpus), "--json", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        rows = sum(1 for _ in process.stdout or ())
        _, status, usage = os.wait4(process.pid, 0)
    if status or rows != accounts:
        sys.exit(f"The command failed, or gave {rows:,} rows for {accounts:,} accounts.")
    seconds = usage.ru_utime + usage.ru_stime
    megabytes = peak_bytes(usage) / MEGABYTE
    print(f"{texts:,} texts: {seconds:.1f} s of CPU, {megabytes:.0f} MB", flush=True)
    return seconds, megabytes


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        (usual, _), (tenfold, peak) = (measure(texts, Path(name), sys.argv[1:]) for texts in (TEXTS, 10 * TEXTS))
    print(f"Ten times the input took {tenfold / usual:.1f} times as long.")
    sys.exit(tenfold / usual > MAX_RATIO or peak > MAX_MEGABYTES)
