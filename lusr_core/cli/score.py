from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from .options import DETECTOR_HELP, AsJson, CalibrationFile, Device, Inputs, Model, Prompt, TextColumn, read_prompt
from .output import print_results, share_bar, warn, with_progress


def score(
    inputs: Inputs,
    as_json: AsJson = False,
    false_alarm_rate: Annotated[
        float | None, typer.Option(help="The share of human texts that may be flagged. By default 0.01, which is 1%.")
    ] = None,
    text_column: TextColumn = None,
    model: Model = None,
    calibration: CalibrationFile = None,
    device: Device = None,
    detector: Annotated[
        str, typer.Option(metavar="NAME", help=f"A baseline, which gives scores and no flags. {DETECTOR_HELP}")
    ] = "lusr",
    reference: Annotated[
        list[Path] | None, typer.Option(help="For an encoder as --detector: the labelled corpus to look texts up in.")
    ] = None,
    neighbours: Annotated[int, typer.Option(min=1, help="How many of the nearest reference texts vote.")] = 10,
    prompt: Prompt = None,
) -> None:
    """Say whether each text reads as machine-written."""
    if detector != "lusr":
        if model or calibration or false_alarm_rate is not None:
            raise InputError("A baseline has no thresholds, and takes its models as --detector NAME:MODEL.")
        if prompt is not None:
            raise InputError("A baseline reads the whole text, so it takes no --prompt.")
        _score_with_baseline(inputs, as_json, text_column, device, detector, reference, neighbours)
        return
    if reference:
        raise InputError("--reference needs an encoder as --detector, such as sbert.")

    from ..detectors.zero_shot import ZeroShotDetector
    from ..documents import read_documents
    from ..report.tables import detection_rows
    from ..report.wording import ADVICE, batch_summary

    assignment = read_prompt(prompt)
    loaded = ZeroShotDetector.from_pretrained(model, calibration=calibration, device=device)
    documents = read_documents(inputs, text_column=text_column)
    results = loaded.score_many(documents, false_alarm_rate=false_alarm_rate, prompt=assignment)
    shown = print_results(with_progress(results, "Scoring"), as_json, detection_rows)
    if len(shown) > 1:
        warn(batch_summary(shown))
    if flagged := next((result for result in shown if result.verdict.is_flag), None):
        warn(ADVICE[flagged.verdict])


def _score_with_baseline(
    inputs: list[str],
    as_json: bool,
    text_column: str | None,
    device: str | None,
    spec: str,
    reference: list[Path] | None,
    neighbours: int,
) -> None:
    import numpy as np

    from ..baselines.interface import Scorer, score_documents
    from ..baselines.neighbours import NeighbourScorer
    from ..baselines.registry import Loader
    from ..documents import read_documents
    from ..evaluation.benchmark import embed
    from ..evaluation.corpus import read_corpus
    from ..report.tables import baseline_rows
    from ..text.normalise import normalise

    scorer = Loader(device).load(spec)
    if not isinstance(scorer, Scorer):
        rows = [row for row in read_corpus(reference or []) if normalise(row.own_text)]
        if len({row.label for row in rows}) < 2:
            raise InputError(f"{spec} is an encoder. Give it human and machine texts to look up, with --reference.")
        with share_bar("Embedding the reference") as on_share:
            known = embed(scorer, [row.own_text for row in rows], on_share)
        scorer = NeighbourScorer(scorer, known, np.array([row.label == "machine" for row in rows]), neighbours)
    warn(f"{spec} has no threshold here. Its scores only rank texts, and every verdict is `inconclusive`.")
    results = score_documents(scorer, read_documents(inputs, text_column=text_column))
    print_results(with_progress(results, "Scoring"), as_json, baseline_rows)
