"""What the mirrors buy: the expert for current models, fitted on more and more of them.

python benchmarks/mirrors_bought.py DATA [--sizes N...]

It is measured on 100 training mirrors that are held out, and on `recent/transfer`. The test mirrors are not read.
"""

import argparse
import random
from pathlib import Path

from lusr_core import ZeroShotDetector
from lusr_core.datasets.corpus import read_corpus, sample_corpus
from lusr_core.datasets.rows import grouped
from lusr_core.signals.fusion import NgramSignal
from trainers.data.sentence_mix import SentenceMix
from trainers.methods.ngrams import fit_experts
from trainers.settings.recipe import read_recipe
from trainers.settings.sentences import NgramRecipe

ROOT = Path(__file__).parent.parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[0, 100, 300, 600, 1300])
    options = parser.parse_args()
    data = options.data
    recipe = read_recipe(ROOT / "trainers/cpu/ngrams.toml")
    assert isinstance(recipe, NgramRecipe)
    model = recipe.model.model_copy(update={"experts": [recipe.model.experts[0].model_copy(update={"votes": {}})]})
    mix, validation = (
        SentenceMix.for_training(recipe.data, data),
        SentenceMix(recipe.data, recipe.data.validation, data),
    )
    public = [text for text in mix.texts["current"] if text.source != "mirrors"]
    mirrors = [text for text in mix.texts["current"] if text.source == "mirrors"]

    rows = read_corpus([ROOT / "corpora/mirrors/train"])
    held_out = random.Random(0).sample(rows, 100)
    mirrors = [text for text in mirrors if text.group not in {row.group for row in held_out}]
    random.Random(0).shuffle(mirrors)
    transfer = [row for row in read_corpus([data / "recent/transfer/slopindex.jsonl.gz"]) if row.is_generated]
    tests = {
        "Held-out mirrors": held_out,
        "Essays": [row for row in transfer if "essay" in (row.domain or "") and len(row.text.split()) >= 100],
        "Emails": [row for row in transfer if "email" in (row.domain or "") and len(row.text.split()) >= 100],
    }
    references = sample_corpus(read_corpus([data / path for path in recipe.calibration.human]), 500)
    by_source = grouped((row for row in references if row.label == "human"), lambda row: row.source)
    populations = {source: [row.text for row in own] for source, own in by_source.items()}

    print("Mirrors", *(f"{name} ({len(texts)})" for name, texts in tests.items()), sep=" | ")
    for size in options.sizes:
        mix.texts["current"] = public + mirrors[:size]
        detector = ZeroShotDetector(signal=NgramSignal(fit_experts(mix, validation, model, recipe.seed)))
        detector.calibrate(populations)
        print(len(mirrors[:size]), *(caught(detector, [row.text for row in own]) for own in tests.values()), sep=" | ")


def caught(detector: ZeroShotDetector, texts: list[str]) -> str:
    flags = [result.verdict.is_flag for result in detector.score_many(texts) if not result.reason]
    return f"{sum(flags) / len(flags):.0%}"


if __name__ == "__main__":
    main()
