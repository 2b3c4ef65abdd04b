import os
from pathlib import Path
from typing import Annotated

import typer

from lusr_core.cli.options import Device
from lusr_core.cli.output import warn
from lusr_core.errors import InputError


def sweep(
    recipe: Annotated[Path, typer.Argument(help="A TOML sweep, such as trainers/cpu/punctuation/sweep.toml.")],
    data: Annotated[Path, typer.Option(help="The folder that the recipes' corpus paths start from.")] = Path(),
    out: Annotated[Path, typer.Option(help="The folder for the runs and their figures.")] = Path("runs/sweep"),
    device: Device = None,
) -> None:
    """Run the punctuation paper's experiments. The same command resumes, and repeats no finished run."""
    if os.environ.get("WORLD_SIZE", "1") != "1":
        raise InputError("A sweep runs in one process. For several GPUs, give each a sweep of its own levels.")

    from lusr_core.report.benchmark_chart import write_benchmark_chart

    from ..evaluation.sweep import Sweep
    from ..evaluation.sweep_figures import RECORD_NAMES, sweep_records
    from .protocol import check_figures, print_benchmark

    for name in RECORD_NAMES:
        check_figures(out / f"{name}.json")
    runner = Sweep(recipe, data, out, device, warn)
    records = sweep_records(runner, [runner.run_level(level) for level in runner.recipe.levels])
    for name, record in records.items():
        record.save(out / f"{name}.json")
        write_benchmark_chart(record, out / f"{name}.html")
    print_benchmark(records["pretraining"], as_json=False)
    warn(f"{records['pretraining'].description}\nWrote {', '.join(records)} to {out}, each as .json and .html")
