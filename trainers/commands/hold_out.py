import os
from pathlib import Path
from typing import Annotated

import typer

from lusr_core.cli.options import Device
from lusr_core.cli.output import warn
from lusr_core.errors import InputError


def hold_out(
    plan: Annotated[Path, typer.Argument(help="A TOML plan, such as trainers/gpu/hold-out.toml.")],
    data: Annotated[Path, typer.Option(help="The folder that the recipe's corpus paths start from.")] = Path(),
    out: Annotated[Path, typer.Option(help="The folder for the runs and their figures.")] = Path("runs/hold-out"),
    only: Annotated[
        list[str] | None, typer.Option(help="Run this candidate alone, to share the plan between processes.")
    ] = None,
    device: Device = None,
) -> None:
    """Compare detector recipes on sources and generators that they never saw. The same command resumes."""
    if os.environ.get("WORLD_SIZE", "1") != "1":
        raise InputError("A plan runs in one process. For several GPUs, give each its own candidates with --only.")

    from lusr_core.report.benchmark_chart import write_benchmark_chart

    from ..evaluation.hold_out import HoldOut
    from ..evaluation.hold_out_figures import hold_out_record
    from .protocol import check_figures, print_benchmark

    if not only:
        check_figures(out / "hold-out.json")
    runner = HoldOut(plan, data, out, device, warn)
    scores = {name: runner.run(name) for name in only or runner.recipes}
    record = hold_out_record(runner.recipes[next(iter(scores))].data.train.as_posix(), scores)
    print_benchmark(record, as_json=False)
    warn(record.description)
    if not only:
        record.save(out / "hold-out.json")
        write_benchmark_chart(record, out / "hold-out.html")
        warn(f"Wrote {out / 'hold-out.json'} and {out / 'hold-out.html'}")
