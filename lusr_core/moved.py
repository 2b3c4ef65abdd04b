"""Every import path of an earlier release, and what serves it now. Importing `lusr_core` installs the finder."""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from .locations import PAGES_PACKAGE

# Modules that kept their names, from one package to another.
_SAME_NAME = {
    ("analysis", "changes"): "segments",
    ("analysis", "explore"): "map_reference projection text_map",
    ("analysis", "research"): "association hold_out_figures probes sweep_figures",
    (
        "baselines",
        "research.baselines",
    ): "classifiers interface linear_head neighbours pair_classifier registry rewriting token_statistics",
    ("corpus", "jobs"): "job ray_engine ray_session row_files source streams tasks",
    ("detectors", "calibration"): "binding",
    ("detectors", "changes"): "in_context sentence_features",
    ("detectors", "classroom"): "earlier_work",
    ("detectors", "detect"): "calibration fast_path reference_texts results statistics verdicts",
    ("detectors", "match"): "reference_humans support",
    ("detectors", "signals"): "compiled sphere_weights",
    ("detectors", "writers"): "letter_habits",
    ("encoder", "encoder.onnx"): "cache export graph quantising runtime",
    ("evaluation", "datasets"): "authors corpus pairs pan references releases rows splices",
    ("evaluation", "research.protocols"): "boundaries episodes few_shot selection solvers stel transfer verification",
    ("pages", "pages.serving"): "api turns visitors warming work zero_gpu",
    ("pages", "pages.tabs"): "about benchmarks changes classroom compare detect explore probes",
    ("pages", "pages.widgets"): "calibration_panel inputs results_table support_panel",
    ("training", "datasets"): "cleaning",
    ("training", "research"): "hold_out sweep",
    ("training", "research.trainers"): "classifier pan_pairs protonet punctuation sentence_pairs",
}
_RENAMED = {
    "analysis": "research",
    "baselines": "research.baselines",
    "baselines.encoders": "encoder.embedders",
    "corpus": "jobs",
    "detectors": "detect",
    "detectors.change_calibration": "changes.calibration",
    "detectors.change_head": "changes.head",
    "detectors.class_text": "classroom.shared_text",
    "detectors.classroom": "classroom.check",
    "detectors.few_shot": "match.detector",
    "detectors.intake": "retired",
    "detectors.sphere": "signals.sphere_head",
    "detectors.style_change": "changes.detector",
    "detectors.writer_baseline": "writers.baseline",
    "detectors.writer_calibration": "writers.calibration",
    "detectors.zero_shot": "detect.detector",
    "documents.parsers.markup": "documents.retired",
    "evaluation.pan_protocol": "research.protocols.pan",
    "evaluation.protocols": "research.protocols.registry",
    "training.methods": "train",
    "training.prepared": "datasets.split_texts",
}
# Names that have left a module, by the module that has them now. "Old>New" was renamed too.
_NAMES = {
    "analysis.segments": {"examine": "segment_verdicts"},
    "baselines.interface": {"encoder.embedders": "Embedder"},
    "baselines.registry": {"encoder.embedders": "load_embedder", "retired": "as_embedder"},
    "corpus.source": {"jobs.source": "Batch>DocumentBatch"},
    "corpus.tasks": {"jobs.tasks": "Embedder>EmbeddingTask Outcome>BatchResults"},
    "detectors.calibration": {
        "calibration.conformal": "texts_needed conformal_threshold Populations",
        "calibration.binding": "CALIBRATION_FILE",
        "results": "SCORE_DECIMALS",
    },
    "detectors.fast_path": {"signals.interface": "OnBatch", "retired": "Item"},
    "detectors.intake": {"encoder.batching": "encoding_groups"},
    "detectors.results": {
        "results": "Result",
        "match.results": "Neighbour Match",
        "changes.results": "StyleChanges",
        "signals.interface": "Passage",
    },
    "detectors.sphere_weights": {"retired": "load_weights weights_hash"},
    "detectors.statistics": {"results": "SCORE_DECIMALS", "signals.interface": "scored_passages"},
    "documents.isolation": {"documents.retired": "parse_apart"},
    **{
        f"documents.parsers.{kind}": {"documents.retired": f"parse>parse_{kind}"}
        for kind in ("docx", "html", "odt", "pdf", "rtf", "xlsx")
    },
    "documents.records": {"documents.columns": "CHOOSE_COLUMN field_name text_fields"},
    "documents.submissions": {"documents.roster": "with_classroom_names", "documents.retired": "classroom_namer"},
    "encoder.export": {"encoder.onnx.export": "Trial>SampleReading"},
    "evaluation.benchmark": {
        "research.protocols.trial": "Trial embed score",
        "evaluation.benchmark": "Entry>BenchmarkEntry",
    },
    "evaluation.boundaries": {"datasets.splices": "MixedText"},
    "evaluation.episodes": {"research.protocols.episodes": "Task>FewShotTask"},
    "evaluation.pan": {"evaluation.metrics": "confusion macro_f1"},
    "evaluation.selection": {"datasets.rows": "Item Key grouped"},
    "evaluation.verification": {"datasets.authors": "Problem"},
    "pages.calibration_panel": {"pages.retired": "CalibrationPanel"},
    "pages.changes": {"pages.retired": "Analysis build>build_changes"},
    "pages.classroom": {"pages.retired": "ClassTab"},
    "pages.support_panel": {"pages.retired": "SupportPanel"},
    "pages.visitors": {"pages.serving.visitors": "keep_forgetting>expire_visitors_forever"},
    "pages.warming": {"pages.retired": "Deferred Models"},
    **{
        f"pages.{page}": {"pages.retired": f"build>build_{page}"}
        for page in ("about", "api", "compare", "detect", "explore", "probes")
    },
    "report.results": {"report.results": "Section>ResultsSection"},
    "report.tables": {
        "report.figures": "association_rows evaluation_rows error_rate_tables benchmark_tables shuffle_row"
    },
    "text.sentences": {"retired": "read_prose prose_sentences"},
    "training.recipe": {"training.recipe": "laid_over>merge_settings"},
    "training.sampler": {"training.sampler": "Place>WindowPlace"},
    "training.voice_sampler": {"training.voice_sampler": "Passage>VoiceSample"},
}


def _full(path: str) -> str:
    return PAGES_PACKAGE + path.removeprefix("pages") if path.startswith("pages") else f"lusr_core.{path}"


MODULES = {_full(old): _full(new) for old, new in _RENAMED.items()} | {
    _full(f"{old}.{name}"): _full(f"{new}.{name}") for (old, new), names in _SAME_NAME.items() for name in names.split()
}
NAMES = {
    _full(old): {
        name.partition(">")[0]: (_full(home), name.rpartition(">")[2])
        for home, names in homes.items()
        for name in names.split()
    }
    for old, homes in _NAMES.items()
}
_PACKAGES = {path.rpartition(".")[0] for path in MODULES}


class _Finder:
    """An old path gives the very module that replaced it, so that a setting changed through either is changed."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if name in MODULES:
            return ModuleSpec(name, self, is_package=name in _PACKAGES)  # type: ignore[arg-type]
        if name in NAMES and (spec := PathFinder.find_spec(name, path)):
            spec.loader_state, spec.loader = spec.loader, self  # type: ignore[assignment]
            return spec
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name, spec = module.__name__, module.__spec__
        if spec and spec.loader_state:
            module.__loader__ = spec.loader = spec.loader_state
            spec.loader_state.exec_module(module)
        elif name not in _PACKAGES:
            module = sys.modules[name] = import_module(MODULES[name])
        if name in NAMES:
            vars(module)["__getattr__"] = partial(_moved_name, name)


def _moved_name(module: str, name: str) -> Any:
    if name not in NAMES[module]:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    home, new_name = NAMES[module][name]
    return getattr(import_module(home), new_name)


def install() -> None:
    sys.meta_path.insert(0, _Finder())
