"""The figures of a finished sweep. Each record has a table for each level."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean

from scipy.stats import sem, t

from lusr_core.explore.probes import Probes
from lusr_core.models.torch.style_encoder import StyleEncoder
from lusr_core.records.benchmark import Benchmark, BenchmarkEntry, Figures
from lusr_core.records.metrics import Estimate
from lusr_core.text.markers import has_marker

from ..baselines.pair_classifier import vote
from ..methods.pan_pairs import read_level
from .protocols.pan import f1_estimate
from .protocols.solvers import by_document
from .sweep import LevelRuns, Run, Sweep

Rows = dict[str, dict[str, dict[str, Estimate]]]
"""By table, row and column."""

RECORD_NAMES = ("grid", "frozen-layers", "pretraining", "ensemble", "errors", "stages")

_BASELINE, _PRETRAINED = "Fine-tuned only", "Pretrained, then fine-tuned"
_CONDITIONS = {"Both have it": 2, "Neither has it": 0, "Only one has it": 1}


def sweep_records(sweep: Sweep, levels: Sequence[LevelRuns]) -> dict[str, Benchmark]:
    recipe = sweep.recipe
    tested = f"{sum(len(level.test) for level in levels):,} test documents."
    over_seeds = f"Intervals of means are Student's, over {len(recipe.seeds)} seeds."

    def record(name: str, description: str, tabulate: Callable[[LevelRuns], Rows]) -> Benchmark:
        figures: dict[str, Figures] = defaultdict(dict)
        for table, rows in (item for level in levels for item in tabulate(level).items()):
            for row, columns in rows.items():
                figures[row][table] = columns
        entries = [BenchmarkEntry(name=row, model=row, figures=own) for row, own in figures.items()]
        return Benchmark(protocol=name, corpus=recipe.test.parts[0], description=description, entries=entries)

    records = [
        record("grid", f"Validation macro-F1. {over_seeds}", _grid),
        record("frozen-layers", f"Macro-F1 with one seed, on {tested}", _frozen),
        record("pretraining", f"Macro-F1 on {tested} {over_seeds}", lambda level: _comparison(level, recipe.seeds)),
        record("ensemble", f"Macro-F1 on {tested}", _ensemble),
        record("errors", f"Macro-F1 with one seed, on {tested}", _errors),
        record(
            "stages",
            f"Positive-class F1 on at most {recipe.probe_sentences:,} sentences a level.",
            lambda level: _probes(sweep, level),
        ),
    ]
    return {record.protocol: record for record in records}


def over_seeds(values: Sequence[float]) -> Estimate:
    margin = float(t.ppf(0.975, len(values) - 1) * sem(values))
    return Estimate(mean(values), mean(values) - margin, mean(values) + margin)


def _f1(level: LevelRuns, runs: Sequence[Run], counted: Sequence[Sequence[bool]] | None = None) -> Estimate:
    return f1_estimate(level.test, by_document(vote([run.probabilities for run in runs]), level.test), counted)


def _grid(level: LevelRuns) -> Rows:
    rows: Figures = defaultdict(dict)
    for (name, rate), runs in level.grid.items():
        rows[name][f"Rate {rate:g}"] = over_seeds([run.validation_f1 for run in runs])
    return {level.level: rows}


def _frozen(level: LevelRuns) -> Rows:
    rows: Figures = defaultdict(dict)
    rows[_BASELINE][f"{level.base.model.frozen_layers} frozen"] = _f1(level, level.baseline[:1])
    for (marker, layers), run in level.frozen.items():
        rows[marker][f"{layers} frozen"] = _f1(level, [run])
    return {level.level: rows}


def _comparison(level: LevelRuns, seeds: Sequence[int]) -> Rows:
    scores = {
        name: [_f1(level, [run]) for run in runs]
        for name, runs in ((_BASELINE, level.baseline), (_PRETRAINED, level.pretrained))
    }
    rows = {
        name: {f"Seed {seed}": each for seed, each in zip(seeds, own, strict=True)}
        | {"Mean": over_seeds([estimate.value for estimate in own])}
        for name, own in scores.items()
    }
    gains = [after.value - before.value for before, after in zip(*scores.values(), strict=True)]
    return {f"{level.level}: {level.best[0]}, {level.best[1]} frozen": rows | {"Gain": {"Mean": over_seeds(gains)}}}


def _ensemble(level: LevelRuns) -> Rows:
    """With the seeds' ensemble as a control: averaging any models helps."""
    by_validation = sorted(level.frozen.items(), key=lambda item: item[1].validation_f1)
    best_of_each_marker = list({marker: run for (marker, _), run in by_validation}.values())
    ensembles = {
        "Fine-tuned only, over seeds": (level.baseline, level.baseline),
        "Pretrained, over seeds": (level.pretrained, level.pretrained),
    }
    if len(best_of_each_marker) > 1:
        ensembles["Pretrained, over markers"] = (level.pretrained, best_of_each_marker)
    return {
        level.level: {
            name: {"One model": _f1(level, one[:1]), "Ensemble": _f1(level, several)}
            for name, (one, several) in ensembles.items()
        }
    }


def _errors(level: LevelRuns) -> Rows:
    marker = level.best[0]
    marked = [
        [sum(has_marker(sentence, marker) for sentence in pair) for pair in document.pairs] for document in level.test
    ]
    rows = {
        name: {
            condition: _f1(level, runs[:1], [[found == count for found in document] for document in marked])
            for condition, count in _CONDITIONS.items()
            if any(count in document for document in marked)
        }
        for name, runs in ((_BASELINE, level.baseline), (_PRETRAINED, level.pretrained))
    }
    return {f"{level.level}: {marker}": rows}


def _probes(sweep: Sweep, level: LevelRuns) -> Rows:
    documents = read_level(sweep.data / sweep.recipe.test, level.level)
    probes = Probes(
        (sentence for document in documents for sentence in document.sentences), sweep.recipe.probe_sentences
    )
    stages: dict[str, str | Path] = {
        "Base": level.base.model.encoder,
        _BASELINE: level.baseline[0].weights,
        _PRETRAINED: level.pretrained[0].weights,
    }
    tables: Rows = defaultdict(dict)
    for stage, source in stages.items():
        sweep.announce(f"Probing {source}")
        encoder = StyleEncoder.from_pretrained(source, device=sweep.device, layers=level.base.model.layers)
        for entry in probes.measure(stage, encoder):
            for marker, columns in entry.figures.items():
                tables[f"{level.level}: {marker}"][entry.name] = columns
    return tables
