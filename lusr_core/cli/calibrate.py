import random
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import CalibrationError, InputError
from .options import Device, Fast, Limit, Model, Prompt, TextColumn, read_prompt
from .output import print_table, warn, with_progress

if TYPE_CHECKING:
    from ..datasets.references import Reference
    from ..detect.detector import ZeroShotDetector
    from ..storage import OutputFolder

_CENTRE_TEXTS = 100


def calibrate(
    human: Annotated[
        list[Path], typer.Argument(help="Texts known to be human: written under supervision, or before 2023.")
    ],
    out: Annotated[
        Path, typer.Option(help="A .json file for the calibration alone, or a folder for the whole detector.")
    ],
    false_alarm_rate: Annotated[
        float | None, typer.Option(help="The share of human texts that may be flagged: 0.01, or 0.02 with --changes.")
    ] = None,
    machine: Annotated[
        list[Path] | None, typer.Option(help="Machine texts: for the app's chart, and for a plain encoder's centre.")
    ] = None,
    limit: Limit = None,
    machine_limit: Annotated[int | None, typer.Option(min=1, help="--limit for the machine texts alone.")] = None,
    text_column: TextColumn = None,
    model: Model = None,
    device: Device = None,
    changes: Annotated[
        bool, typer.Option("--changes", help="Calibrate the style-change model, on texts with one author each.")
    ] = False,
    prompt: Prompt = None,
    fast: Fast = False,
    join_authors: Annotated[
        bool,
        typer.Option("--join-authors", help="With --changes, also join each author's texts into long documents."),
    ] = False,
) -> None:
    """Fit thresholds to a false-alarm rate, on your own human texts or for another model."""
    if changes:
        if fast:
            raise InputError("--changes has no fast mode.")
        if machine or prompt is not None:
            raise InputError("--changes is calibrated on whole human texts, so it takes no --machine and no --prompt.")

        from .calibrate_changes import calibrate_changes

        calibrate_changes(human, out, false_alarm_rate, limit, text_column, model, device, join_authors)
        return
    if join_authors:
        raise InputError("--join-authors is for the style-change model, so it needs --changes.")

    from ..calibration.conformal import texts_needed
    from ..datasets.corpus import sample_corpus
    from ..datasets.references import check_enough, read_references
    from ..datasets.rows import grouped
    from ..detect.calibration import DEFAULT_FALSE_ALARM_RATE, Calibration
    from ..detect.detector import ZeroShotDetector
    from ..detect.loading import SIGNAL_FILES, fast_folder, holds_signal
    from ..locations import SENTENCE_WEIGHTS
    from ..models.hub import locate
    from ..models.weight_folders import CARD_PARTS, ZERO_SHOT_PARTS, weight_folder
    from ..report.tables import threshold_rows
    from ..report.wording import essays_wanted, refit_notes

    rate = DEFAULT_FALSE_ALARM_RATE if false_alarm_rate is None else false_alarm_rate
    whole = weight_folder(out, *ZERO_SHOT_PARTS, *CARD_PARTS, marks=SIGNAL_FILES)
    (Calibration.output(out) if out.suffix == ".json" else whole).check()
    warn(essays_wanted(rate))
    assignment = read_prompt(prompt)
    humans = sample_corpus(read_references(human, "human", text_column, warn, assignment), limit)
    machines = sample_corpus(read_references(machine or [], "machine", text_column, warn), machine_limit or limit)
    check_enough(humans, rate)
    folder = locate(model or SENTENCE_WEIGHTS)
    folder = fast_folder(folder) if fast else folder
    if holds_signal(folder):
        detector = ZeroShotDetector.from_pretrained(folder, device=device)
    elif not machines or out.suffix == ".json":
        raise InputError(f"{model} is a plain encoder. To make a detector of it, give --machine and a folder as --out.")
    else:
        from ..models.torch.style_encoder import StyleEncoder

        encoder = StyleEncoder.from_pretrained(model, device=device)
        # The texts that place the centre are spent: their scores would not be like a new text's.
        spent, humans = _split_off(humans, spare=min(len(humans) - texts_needed(rate), len(humans) // 4))
        detector = ZeroShotDetector.from_encoder(encoder, spent, _split_off(machines, len(machines))[0])

    populations = {
        source: with_progress([row.document for row in rows], f"Scoring {source}")
        for source, rows in grouped(humans, lambda row: row.source).items()
    }
    machine_texts = with_progress([row.own_text for row in machines], "Scoring machine texts")
    refit = detector.refit(populations, machine_texts, rate, prompt=assignment)
    if out.suffix == ".json":
        refit.calibration.save(out)
    else:
        _save_detector(detector.with_calibration(refit.calibration), folder, whole)
    print_table(threshold_rows(refit.calibration))
    warn("\n".join(refit_notes(refit)))
    warn(f"Saved. Use it with {'--fast ' * fast}{'--calibration' if out.suffix == '.json' else '--model'} {out}")


def _split_off(rows: list["Reference"], spare: int) -> tuple[list[str], list["Reference"]]:
    """Some of the texts, to place a centre with, and the rows that are left."""
    if spare < 1:
        raise CalibrationError("A plain encoder needs a few more human texts than the rate does, to place its centre.")
    shuffled = random.Random(0).sample(rows, len(rows))
    count = min(spare, _CENTRE_TEXTS)
    return [row.own_text for row in shuffled[:count]], shuffled[count:]


def _save_detector(detector: "ZeroShotDetector", source: Path, output: "OutputFolder") -> None:
    from ..records.training import copy_training_record
    from ..report.model_card import write_model_card

    with output.writing() as new:
        detector.save_pretrained(new)
        copy_training_record(source, new)
        write_model_card(new, output.path)
