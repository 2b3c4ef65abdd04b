"""Does a model on ONNX Runtime give the verdicts that torch gives in fp32? Exits 1 if over 1% of them change.

Usage: python benchmarks/agreement.py CORPUS... [--texts 150] [--any-genre] [--changes] [--model FOLDER] [--device cpu]
"""

import argparse
import random
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import median

import numpy as np
from invariance import draw_essays

from lusr_core import Detection, LusrError, StyleChangeDetector, ZeroShotDetector
from lusr_core.cli.output import print_table, with_progress
from lusr_core.datasets.corpus import read_corpus
from lusr_core.detect.verdicts import Judge
from lusr_core.documents import Document

MAX_CHANGED = 0.01
OTHER_RATES = (0.05, 0.02, 0.005)


def draw_any_genre(paths: list[Path], label: str, count: int) -> list[str]:
    """Polished and paraphrased texts too, which lie nearer to the thresholds."""
    texts = [row.own_text for row in read_corpus(paths) if row.label == label]
    return random.Random(label).sample(texts, min(count, len(texts)))


def comparison(name: str, judge: Judge, exact: Sequence[Detection], fast: Sequence[Detection]) -> dict[str, object]:
    """Each result's `id` is its label."""
    pairs = [[judge.judge(each, each.passages) for each in pair] for pair in zip(exact, fast, strict=True)]
    human = [(old.verdict.is_flag, new.verdict.is_flag) for old, new in pairs if old.id == "human"]
    low, high = (median(old.score or 0 for old, _ in pairs if old.id == label) for label in ("human", "machine"))
    moves = 100 * np.array([(new.score or 0) - (old.score or 0) for old, new in pairs]) / abs(high - low)
    return {
        "Compared": name,
        "Texts": len(pairs),
        "Verdicts changed": sum(old.verdict != new.verdict for old, new in pairs),
        "Humans": len(human),
        "Flagged in fp32": sum(old for old, _ in human),
        "Flagged here": sum(new for _, new in human),
        "Mean move, % of range": float(moves.mean()),
        "Typical (RMS)": float(np.sqrt(np.square(moves).mean())),
        "Largest": float(np.abs(moves).max()),
    }


def compare_scores(documents: list[Document], model: str | None, device: str | None) -> float:
    detector = ZeroShotDetector.from_pretrained(model, device=device)
    reference = ZeroShotDetector.from_pretrained(model, device=device, precision="fp32")
    fast, exact = (
        [result for result in with_progress(each.score_many(documents), each.back_end) if not result.reason]
        for each in (detector, reference)
    )
    if len({result.id for result in exact}) < 2:
        raise LusrError("The corpus needs human and machine texts that can be scored.")
    calibration = detector.checked_calibration()
    rates = [calibration.false_alarm_rate, *filter(calibration.supports, OTHER_RATES)]
    rows = [comparison(f"At {rate:.1%} false alarms", Judge(calibration, rate), exact, fast) for rate in rates]
    print(f"{detector.back_end}, against {reference.back_end}.")
    print_table(rows)
    return sum(old.verdict != new.verdict for old, new in zip(exact, fast, strict=True)) / len(exact)


def compare_changes(documents: list[Document], model: str | None, device: str | None) -> float:
    """A text's verdict here is whether it has a boundary."""
    detector = StyleChangeDetector.from_pretrained(model, device=device)
    reference = StyleChangeDetector.from_pretrained(model, device=device, precision="fp32")
    results = zip(reference.detect_many(documents), detector.detect_many(documents), strict=True)
    pairs = [(old, new) for old, new in with_progress(results, "Reading") if not old.reason]
    if not pairs:
        raise LusrError("The corpus needs texts of two sentences or more.")
    changed = sum(any(old.changes) != any(new.changes) for old, new in pairs)
    row = {
        "Texts": len(pairs),
        "With a boundary in fp32": sum(any(old.changes) for old, _ in pairs),
        "Verdicts changed": changed,
        "Other boundaries": sum(old.changes != new.changes for old, new in pairs),
        "Largest move": max(
            float(np.abs(np.subtract(old.probabilities, new.probabilities)).max()) for old, new in pairs
        ),
    }
    print_table([row])
    return changed / len(pairs)


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path)
    parser.add_argument("--texts", type=int, default=150, help="of each label")
    parser.add_argument("--any-genre", action="store_true", help="not only essays")
    parser.add_argument("--changes", action="store_true", help="compare the style-change model")
    parser.add_argument("--model")
    parser.add_argument("--device")
    options = parser.parse_args(arguments)
    if options.texts < 1:
        parser.error("--texts must be at least 1.")
    draw = draw_any_genre if options.any_genre else draw_essays
    labels = ("human", "machine")
    documents = [Document(label, text) for label in labels for text in draw(options.corpus, label, options.texts)]
    compare = compare_changes if options.changes else compare_scores
    return int(compare(documents, options.model, options.device) > MAX_CHANGED)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except LusrError as error:
        sys.exit(f"Error: {error}")
