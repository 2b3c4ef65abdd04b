"""Time each command, HTTP route and tab, on one essay from a cold process and on many, beside plain roberta-base.

Usage: python benchmarks/interfaces.py CORPUS... [--essays 300] [--slow-essays 300] [--only NAME]...

A name is a row's, such as "lusr examine", "/v1/score" or "Class", or any part of it. Each route and each tab gets a
new server, whose start counts towards the one essay. The processor seconds and the memory are the server's.
A comparison of drafts takes one text's versions, so it has a benchmark of its own.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import httpx
import psutil
import speed
from memory import peak_bytes
from running_app import running_app
from tabs import TABS, visiting

from lusr_core.cli.output import print_table, warn
from lusr_core.locations import ASSETS

KNOWN = ASSETS / "examples" / "essay.txt"
# What follows each command's input. It runs in an empty folder.
COMMANDS = {
    "extract": [],
    "score": [],
    "score --fast": [],
    "score --report out": [],
    "examine": [],
    "match": ["--support", f"known={KNOWN}"],
    "family": [],
    "verify": [str(KNOWN)],
    "changes": [],
    "overlap": [],
    "cluster": [],
    "accounts": ["--author-column", "account"],
    "share": [],
    "embed": ["--out", "out.npy"],
}
ROUTES: dict[str, dict[str, str]] = {
    "score": {},
    "examine": {},
    "changes": {},
    "accounts": {"author_column": "account"},
    "share": {},
    "match": {"support": json.dumps({"known": [KNOWN.read_text(encoding="utf-8")]})},
}
_ESSAYS_AN_AUTHOR = 5


@dataclass(frozen=True)
class Cost:
    seconds: float
    processor_seconds: float
    gigabytes: float


def write_table(path: Path, texts: speed.Texts) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = ((number, f"Writer {number // _ESSAYS_AN_AUTHOR}", text) for number, text in enumerate(texts))
        csv.writer(file).writerows([("id", "account", "text"), *rows])
    return path


def by_command(name: str, tables: list[Path]) -> Iterator[Cost]:
    for table in tables:
        command = [sys.executable, "-m", "lusr_core", *name.split(), str(table), *COMMANDS[name]]
        with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w+") as log:
            start = time.perf_counter()
            with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=log) as process:
                _, status, usage = os.wait4(process.pid, 0)
            if status:
                sys.exit(f"lusr {name} failed. {Path(log.name).read_text()[-500:]}")
        yield Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak_bytes(usage) / 1e9)


def by_route(name: str, tables: list[Path]) -> Iterator[Cost]:
    def post(url: str, table: Path) -> float:
        files = {"files": (table.name, table.read_bytes())}
        httpx.post(f"{url}/v1/{name}", data=ROUTES[name], files=files, timeout=None).raise_for_status()
        return 0

    return _on_a_new_server(post, tables)


def by_tab(name: str, tables: list[Path]) -> Iterator[Cost]:
    with visiting() as visit:
        yield from _on_a_new_server(lambda url, table: visit.use(url, name, table), tables)


def _on_a_new_server(use: Callable[[str, Path], float], tables: list[Path]) -> Iterator[Cost]:
    """`use` returns any seconds that are not to count. The memory is what the server holds afterwards."""
    start, spent = time.perf_counter(), 0.0
    with running_app() as (url, server):
        for table in tables:
            idle = use(url, table)
            so_far = _processor_seconds(server)
            yield Cost(time.perf_counter() - start - idle, so_far - spent, server.memory_info().rss / 1e9)
            start, spent = time.perf_counter(), so_far


def _processor_seconds(process: psutil.Process) -> float:
    return float(sum(process.cpu_times()[:4]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", nargs="+", type=Path)
    parser.add_argument("--essays", type=int, default=300)
    parser.add_argument("--slow-essays", type=int, default=300, help="roberta-base's time is projected from so many")
    parser.add_argument("--only", action="append", default=[], metavar="NAME")
    options = parser.parse_args()
    timers = {f"lusr {name}": partial(by_command, name) for name in COMMANDS}
    timers |= {f"/v1/{name}": partial(by_route, name) for name in ROUTES}
    timers |= {f"{name} tab": partial(by_tab, name) for name in TABS}
    chosen = [name for name in timers if not options.only or any(part in name for part in options.only)]
    if not chosen:
        parser.error(f"Choose from: {', '.join(timers)}.")
    # The server remembers what it has scored, so the one essay is not among the many.
    texts = speed.draw_texts(options.corpus, options.essays + 1)
    one, many = texts[:1], texts[1:]
    plain = speed.run(speed.contenders([speed.ROBERTA])[speed.ROBERTA], many[: options.slow_essays])
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        tables = [write_table(Path(folder, name), own) for name, own in (("one.csv", one), ("many.csv", many))]
        for name in ("examine", "family"):  # these download and compile the networks, before any clock starts
            next(by_command(name, tables))
        for name in chosen:
            cold, large = timers[name](tables)
            warn(f"{name}: {cold.processor_seconds:.1f} and {large.processor_seconds:.1f} processor seconds")
            rows.append(
                {
                    "Interface": name,
                    "One, s": f"{cold.seconds:.1f}",
                    "One, CPU s": f"{cold.processor_seconds:.1f}",
                    "Many, s": f"{large.seconds:.1f}",
                    "Many, CPU s": f"{large.processor_seconds:.1f}",
                    "GB": f"{large.gigabytes:.2f}",
                    "Times roberta-base": f"{plain.seconds_for(many) / large.seconds:.1f}",
                }
            )
    print_table(rows)
    print(
        f"roberta-base takes {plain.first:.1f} s for its first essay, and {plain.seconds_for(many):.1f} s for all "
        f"{len(many)}. It read {len(plain.texts)}, in {plain.cpu_seconds:.1f} processor seconds."
    )


if __name__ == "__main__":
    main()
