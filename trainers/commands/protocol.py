"""`lusr evaluate --protocol`: one protocol, for one model or several."""

import hashlib
import re
from dataclasses import replace
from pathlib import Path

from lusr_core.cli.output import print_json, print_table, share_bar, warn
from lusr_core.datasets.corpus import corpus_name
from lusr_core.records.benchmark import Benchmark, BenchmarkEntry
from lusr_core.report.benchmark_chart import chart_file, write_benchmark_chart
from lusr_core.report.figures import benchmark_tables

from ..evaluation.protocols.registry import PROTOCOLS
from ..evaluation.protocols.selection import Selection

_NAMED = re.compile(r"(?:(?P<name>[^=:]+)=)?(?P<spec>.*)", re.DOTALL)


def run_protocol(
    protocol: str,
    selection: Selection,
    detectors: list[str],
    model: str | None,
    out: Path | None,
    as_json: bool,
    device: str | None,
) -> None:
    if out:
        check_figures(out)
    kind = PROTOCOLS[protocol]
    if model:
        detectors = [f"{kind.default_detector}:{model}", *detectors]
    specs = labelled(detectors or [f"LUSR={kind.default_detector}"])
    loader = kind.loader(device)
    for spec in specs.values():
        loader.check(spec)
    trial = kind.draw(replace(selection, words=selection.words or kind.default_words))
    record = Benchmark(protocol=protocol, corpus=corpus_name(selection.corpus), description=trial.description)
    if not out:
        out = Path("runs") / f"{protocol}-{hashlib.sha256(record.model_dump_json().encode()).hexdigest()[:6]}.json"
        check_figures(out)
    record = record.resumed(out)
    for name, spec in specs.items():
        loaded = loader.load(spec)
        with share_bar(name):
            figures = trial.measure(loaded)
        entry = BenchmarkEntry(
            name=name, model=spec, weights_hash=getattr(loaded, "weights_hash", None), figures=figures
        )
        record = record.with_entry(entry)
        record.save(out)  # after each model: the next may take hours, or fail
    write_benchmark_chart(record, out.with_suffix(".html"))
    print_benchmark(record, as_json)
    warn(f"{record.description} Brackets hold 95% intervals.\nWrote {out} and {out.with_suffix('.html')}")


def check_figures(record: Path) -> None:
    """That a record of figures, and the chart beside it, may be written."""
    Benchmark.output(record).check()
    chart_file(record.with_suffix(".html")).check()


def labelled(arguments: list[str]) -> dict[str, str]:
    """Each `[LABEL=]NAME`, by its label."""
    return {named["name"] or named["spec"]: named["spec"] for named in map(_NAMED.fullmatch, arguments) if named}


def print_benchmark(record: Benchmark, as_json: bool) -> None:
    if as_json:
        print_json(record.model_dump(mode="json"))
    else:
        for rows in benchmark_tables(record).values():
            print_table(rows)
            print()
