"""The recorded benchmarks beside the paper's figures, for the app and the style weights' card."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from ..locations import RESULTS
from ..records.benchmark import Benchmark
from .figures import benchmark_tables
from .tables import Row
from .templates import render


@dataclass(frozen=True)
class ResultsSection:
    title: str
    question: str
    differences: str
    """How the data or the models differ from the paper's."""
    benchmark: Benchmark
    paper: list[Row]
    """Its figures for this experiment, as it prints them."""

    @property
    def tables(self) -> dict[str, list[Row]]:
        return benchmark_tables(self.benchmark)


def recorded_sections(folder: Path = RESULTS) -> list[ResultsSection]:
    """`sections.toml` gives the order, the words and the paper's figures. Each section's record is named after it."""
    sections = tomllib.loads((folder / "sections.toml").read_text(encoding="utf-8"))
    return [
        ResultsSection(
            title=each["title"],
            question=each["question"],
            differences=each["differences"],
            benchmark=Benchmark.load(folder / f"{name}.json"),
            paper=[dict(zip(each["columns"], row, strict=True)) for row in each.get("paper", [])],
        )
        for name, each in sections.items()
        if (folder / f"{name}.json").is_file()
    ]


def section_heading_html(section: ResultsSection) -> str:
    return render("benchmark_heading.html", section=section)


def section_tables_html(section: ResultsSection) -> str:
    return render("benchmark_tables.html", section=section)
