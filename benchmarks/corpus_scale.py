"""Time and peak memory of `lusr score --out` on a corpus and on ten times as much, and Ray's rows beside them.

`python benchmarks/corpus_scale.py [TEXTS [MODEL]]`, from the checkout. Exits 1 if ten times the input takes over
twelve times as long, if a process passes 2 GB, or if Ray's rows differ.
"""

import filecmp
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pyarrow.json
import pyarrow.parquet
from made_up import made_up_text
from memory import peak_bytes

from lusr_core.documents.limits import MEGABYTE

TEXTS = 200
WORDS = 100
MAX_RATIO = 12
MAX_MEGABYTES = 2000


def write_corpus(path: Path, texts: int) -> None:
    """As JSON Lines, and beside it as Parquet."""
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps({"id": n, "text": made_up_text(n, WORDS)}) + "\n" for n in range(texts))
    with pyarrow.json.open_json(path) as rows, pyarrow.parquet.ParquetWriter(f"{path}.parquet", rows.schema) as writer:
        for batch in rows:
            writer.write(batch)


def score(name: str, *arguments: str | Path) -> tuple[float, float]:
    """Seconds, and the peak megabytes of the command's own process."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "lusr_core", "score", *map(str, arguments)]
    with subprocess.Popen(command) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{name} failed.")
    seconds, megabytes = time.perf_counter() - start, peak_bytes(usage) / MEGABYTE
    print(f"{name}: {seconds:.1f} s ({usage.ru_utime + usage.ru_stime:.1f} s of CPU), {megabytes:.0f} MB", flush=True)
    return seconds, megabytes


def main(texts: int, model: list[str]) -> int:
    with tempfile.TemporaryDirectory() as name:
        small, large, one, ray = (Path(name, f"{each}.jsonl") for each in ("small", "large", "one", "ray"))
        write_corpus(small, texts)
        write_corpus(large, 10 * texts)
        usual = score(f"{texts:,} texts", small, "--out", one, *model)
        tenfold = score(f"{10 * texts:,} texts, Parquet", f"{large}.parquet", "--out", Path(name, "x.parquet"), *model)
        score(f"{texts:,} texts on Ray (CPU and memory of the driver)", small, "--out", ray, "--engine", "ray", *model)
        is_same = filecmp.cmp(one, ray, shallow=False)
    ratio = tenfold[0] / usual[0]
    print(f"Ten times the input took {ratio:.1f} times as long. Ray's rows are {'the same' if is_same else 'OTHER'}.")
    return int(ratio > MAX_RATIO or tenfold[1] > MAX_MEGABYTES or not is_same)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else TEXTS, ["--model", sys.argv[2]] if sys.argv[2:] else []))
