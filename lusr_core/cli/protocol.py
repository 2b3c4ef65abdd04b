"""`lusr evaluate --protocol`: one of the LUSR paper's protocols, for one model or several."""

import hashlib
import re
from dataclasses import replace
from pathlib import Path

from ..baselines.registry import Loader
from ..evaluation.benchmark import Benchmark, Entry
from ..evaluation.corpus import corpus_name
from ..evaluation.protocols import PROTOCOLS
from ..evaluation.selection import Selection
from ..report.benchmark_chart import write_benchmark_chart
from ..report.tables import benchmark_tables
from .output import print_json, print_table, share_bar, warn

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
    kind = PROTOCOLS[protocol]
    if model:
        detectors = [f"{kind.default_detector}:{model}", *detectors]
    named = [_NAMED.fullmatch(each) for each in detectors or [f"LUSR={kind.default_detector}"]]
    specs = {each["name"] or each["spec"]: each["spec"] for each in named if each}
    loader = Loader(device)
    for spec in specs.values():
        loader.check(spec)
    trial = kind.draw(replace(selection, words=selection.words or kind.default_words))
    record = Benchmark(protocol=protocol, corpus=corpus_name(selection.corpus), description=trial.description)
    out = out or Path("runs") / f"{protocol}-{hashlib.sha256(record.model_dump_json().encode()).hexdigest()[:6]}.json"
    record = record.resumed(out)
    for name, spec in specs.items():
        loaded = loader.load(spec)
        with share_bar(name) as on_share:
            figures = trial.measure(loaded, on_share)
        entry = Entry(name=name, model=spec, weights_hash=getattr(loaded, "weights_hash", None), figures=figures)
        record = record.with_entry(entry)
        record.save(out)  # after each model: the next may take hours, or fail
    write_benchmark_chart(record, out.with_suffix(".html"))
    if as_json:
        print_json(record.model_dump(mode="json"))
    else:
        for rows in benchmark_tables(record).values():
            print_table(rows)
            print()
    warn(f"{record.description} Brackets hold 95% intervals.\nWrote {out} and {out.with_suffix('.html')}")
