"""Run as `python -m trainers.commands.extent DATA`, in a checkout."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from joblib import Memory

from lusr_core.cli.output import print_table, with_progress
from lusr_core.datasets.rows import grouped
from lusr_core.detect.detector import ZeroShotDetector
from lusr_core.records.metrics import auroc

from ..data.edits import MachineText, excerpt, labelled_texts, paraphrases, stored_edits
from ..evaluation.extent import Cuts, Flagged, are_edits, cross_validated, estimates, fit_head, read_flagged

_LIGHT = ("polished-extreme_minor", "polished-minor")
_GRADED = ("detect/train/imbd", "recent/train/argrewrite_edits", "recent/train/narrative_rewrites")


def extent(
    data: Annotated[Path, typer.Argument(help="The folder that holds detect/, recent/, wide/ and pairs/.")],
    model: Annotated[str | None, typer.Option(help="A detector's folder. By default, the shipped one.")] = None,
    unseen: Annotated[bool, typer.Option(help="Measure on the `unseen` corpora too. Never choose by this.")] = False,
    cache: Annotated[Path | None, typer.Option(help="A folder that keeps what the network has read.")] = None,
) -> None:
    """Fit a head that tells edited from generated among flagged texts, and print how often it is right."""
    detector = ZeroShotDetector.from_pretrained(model)
    read = Memory(cache, verbose=0).cache(_read, ignore=["detector"])
    revision = detector.checked_calibration().hash
    training = read(detector, revision, _excerpts(_drawn(_training_texts(data), edits=300, generated=45)))
    transfer = read(detector, revision, _excerpts(_drawn(labelled_texts([data / "recent/transfer"]), 0, 50)))
    head, is_edit = fit_head(training), are_edits(training)
    familiar, held_out = cross_validated(training, by_source=False), cross_validated(training, by_source=True)
    cuts = Cuts.best(held_out[is_edit], np.append(held_out[~is_edit], estimates(head, transfer)))
    print_table(
        [
            _row("familiar sources", training, familiar, cuts),
            _row("held-out sources", training, held_out, cuts),
            _row("recent/transfer", transfer, estimates(head, transfer), cuts),
        ]
    )
    _print_by_source(training, held_out, cuts)
    if not unseen:
        return
    texts = _drawn(labelled_texts([data / name / "unseen" for name in ("detect", "recent", "wide")]), 200, 40, True)
    flagged = read(detector, revision, texts)
    found = estimates(head, flagged)
    print_table([_row("unseen", flagged, found, cuts)])
    _print_by_source(flagged, found, cuts)
    light = found[[each.text.variant in _LIGHT for each in flagged]]
    print(
        f"Of {sum(text.variant in _LIGHT for text in texts)} lightly polished texts, {len(light)} are flagged. "
        f"The head calls {cuts.answers(light)[0]} of those edited."
    )


def _read(detector: ZeroShotDetector, revision: str, texts: Sequence[MachineText]) -> list[Flagged]:
    """`revision` only tells the cache which detector it is."""
    return list(read_flagged(detector, with_progress(texts, "Reading", len(texts))))


def _training_texts(data: Path) -> list[MachineText]:
    """Nearly all are texts that the detector has not learnt from. Its training leaves polished ones out."""
    validation = labelled_texts([data / name / "validation" for name in ("detect", "recent", "wide")])
    texts = [
        *validation,
        *(text for text in labelled_texts([data / name for name in _GRADED]) if text.variant.startswith("polished")),
        *paraphrases([data / "pairs/train" / name for name in ("l2d_gemma", "raidar")]),
        *stored_edits(Path("corpora/edits"), data),
        *labelled_texts([Path("corpora/mirrors/train")]),
    ]
    return [text for text in texts if len(text.text) > 400 and (text.original or not text.is_edit)]


def _drawn(texts: Iterable[MachineText], edits: int, generated: int, by_variant: bool = False) -> list[MachineText]:
    """At most so many of each kind from each source. With `by_variant`, each variant of edit counts as a source."""
    cells = grouped(texts, lambda text: (text.source, text.is_edit, by_variant and text.is_edit and text.variant))
    return [
        text
        for key, own in cells.items()
        for text in random.Random(str(key)).sample(own, min(len(own), edits if own[0].is_edit else generated))
    ]


def _excerpts(texts: Iterable[MachineText]) -> list[MachineText]:
    generator = random.Random(0)
    return [cut for text in texts if (cut := excerpt(text, generator))]


def _row(name: str, flagged: Sequence[Flagged], found: np.ndarray, cuts: Cuts) -> dict[str, object]:
    edits, generated = found[are_edits(flagged)], found[~are_edits(flagged)]
    row: dict[str, object] = {"Flagged texts of": name, "Texts": len(found)}
    row["Answered"] = f"{sum(cuts.answers(found)) / len(found):.0%}"
    for kind, answers, right in (("Edits", cuts.answers(edits), 0), ("Generated", cuts.answers(generated), 1)):
        row[f"{kind} right"] = f"{answers[right]} of {sum(answers)}" if any(answers) else ""
    return row | {"AUROC": f"{auroc(edits.tolist(), generated.tolist()):.0f}" if len(edits) and len(generated) else ""}


def _print_by_source(flagged: Sequence[Flagged], found: np.ndarray, cuts: Cuts) -> None:
    sources = [each.text.source for each in flagged]
    rows = (
        _row(source, [each for each in flagged if each.text.source == source], found[np.equal(sources, source)], cuts)
        for source, count in sorted(Counter(sources).items())
        if count >= 15
    )
    print_table(list(rows))


if __name__ == "__main__":
    typer.run(extent)
