from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lusr_core.cli.options import AuthorColumn, Device, Model, TextColumn
from lusr_core.cli.output import print_json, print_table, warn, with_progress
from lusr_core.errors import InputError

if TYPE_CHECKING:
    from ..methods.finetune import Finetuned

_RECORD = "finetuning.json"
# Fewer changed verdicts than this are as likely to be luck.
_CLEAR_GAIN = 3


def finetune(
    tables: Annotated[list[str], typer.Argument(metavar="TABLE...", help="CSV, xlsx or JSON Lines files.")],
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="The folder for the adapted detector.")],
    false_alarm_rate: Annotated[
        float | None, typer.Option(help="By default 0.01, or else the lowest that the human texts can support.")
    ] = None,
    text_column: TextColumn = None,
    label_column: Annotated[str, typer.Option(help="The column that says human, or machine or ai.")] = "label",
    author_column: AuthorColumn = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as one JSON object.")] = False,
    model: Model = None,
    device: Device = None,
) -> None:
    """Adapt the detector to your own labelled texts, and show on held-out ones whether that helped."""
    if model and Path(model).resolve() == out.resolve():
        raise InputError("--out would replace the weights that --model names. Give another folder.")

    from lusr_core.detect.detector import ZeroShotDetector
    from lusr_core.documents import read_documents
    from lusr_core.models.weight_folders import CARD_PARTS, ZERO_SHOT_PARTS, weight_folder

    from ..data.own_labels import read_labelled
    from ..methods import finetune as adapting

    output = weight_folder(out, *ZERO_SHOT_PARTS, *CARD_PARTS, _RECORD, marks=[_RECORD])
    output.check()
    documents = read_documents(tables, text_column=text_column, author_column=author_column)
    texts = read_labelled(with_progress(documents, "Reading"), label_column, warn)
    detector = ZeroShotDetector.from_pretrained(model, device=device)
    with output.writing() as new:
        done = adapting.finetune(detector, texts, new, false_alarm_rate, with_progress)
        done.save(new / _RECORD)
    if as_json:
        print_json(done.model_dump())
    else:
        _print(done)
    warn(f"{_outcome(done)} Use the new detector with --model {out}")


def _print(done: "Finetuned") -> None:
    from lusr_core.records.metrics import rate_estimate
    from lusr_core.report.wording import percent

    stages = {"Before": done.before, "New thresholds alone": done.recalibrated, "After": done.after}
    print_table(
        [
            {
                "Detector": name,
                f"False alarms, % of {done.held_out.human}": rate_estimate(flags.human, done.held_out.human),
                f"Missed, % of {done.held_out.machine}": rate_estimate(
                    done.held_out.machine - flags.machine, done.held_out.machine
                ),
            }
            for name, flags in stages.items()
        ]
    )
    warn(
        f"These are held-out texts, at a false-alarm rate of {percent(done.false_alarm_rate)}, with 95% intervals. "
        f"{done.training:,} other texts trained the detector, and {done.calibration:,} human ones set its thresholds. "
        "The figures hold only for writers, generators and subjects like yours."
    )


def _outcome(done: "Finetuned") -> str:
    gain = (done.after.machine - done.before.machine) - (done.after.human - done.before.human)
    if abs(gain) < _CLEAR_GAIN:
        return "It made no clear difference."
    return f"It made {gain} fewer errors." if gain > 0 else f"It made {-gain} more errors, so keep the first detector."
