"""Which family wrote a text, and whether two share an author. DATA is the corpora's folder.

compare  measures each idea for the families on validation texts
fit      writes assets/attribution; run it after writer_baseline.py's fit
report   measures both on the test authors and recent/unseen, and adds the rates to their files
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from steps import run_step

from lusr_core.attribution.families import ATTRIBUTION, FamilyPrototypes
from lusr_core.attribution.same_author import SAME_AUTHOR_FILE, SameAuthorCalibration
from lusr_core.cli.output import print_table
from lusr_core.datasets.corpus import read_corpus
from lusr_core.writers.baseline import WriterBaseline
from trainers.evaluation.families import FamilyTexts, fit_families
from trainers.evaluation.same_author import PairTrials, fit_same_author
from trainers.evaluation.vector_cache import cached_encoder
from trainers.evaluation.writer_baseline import Encode, signals_of
from trainers.evaluation.writer_trials import Population, read_populations

HABITS_SHARE, PENALTY = 0.5, 1.0
TRAINING = ("recent/train", "detect/train/slopscore", "detect/train/outfox", "detect/train/blog_18f")
VALIDATION = ("recent/transfer/slopindex", "recent/transfer/persuasion", "recent/transfer/counsel_advice")


def family_texts(data: Path, baseline: WriterBaseline, style: Encode) -> tuple[FamilyTexts, FamilyTexts]:
    training, validation = (read_corpus(data / path for path in paths) for paths in (TRAINING, VALIDATION))
    return FamilyTexts.of(training, baseline, style, 50, 190), FamilyTexts.of(validation, baseline, style, 40, 400)


def pair_trials(populations: Sequence[Population], baseline: WriterBaseline, style: Encode) -> list[PairTrials]:
    return [PairTrials.of(each, *signals_of(baseline, style)) for each in populations]


def compare(data: Path, cache: Path) -> None:
    baseline, rows = WriterBaseline.from_pretrained(), []
    training, validation = family_texts(data, baseline, cached_encoder(cache))
    for share, penalty in [(0, 1000), (0, 1), (1, 1), (0.5, 1), (0.8, 1), (0.8, 0.3)]:
        rates = validation.rates(fit_families(training, validation, baseline, share, penalty), "validation")
        rows.append({"Habits' share": share, "Penalty": penalty} | rates.model_dump())
    print_table(rows)


def fit(data: Path, cache: Path) -> None:
    baseline, style = WriterBaseline.from_pretrained(), cached_encoder(cache)
    populations = read_populations(data, "validation")
    fit_families(*family_texts(data, baseline, style), baseline, HABITS_SHARE, PENALTY).save(ATTRIBUTION)
    fit_same_author(pair_trials(populations, baseline, style), baseline.calibration.hash).save(SAME_AUTHOR_FILE)


def report(data: Path, cache: Path) -> None:
    baseline, style = WriterBaseline.from_pretrained(), cached_encoder(cache)
    populations = read_populations(data, "test")

    prototypes = FamilyPrototypes.load()
    texts = FamilyTexts.of(read_corpus([data / "recent/unseen"]), baseline, style, 200, 2000)
    rates = texts.rates(prototypes, "recent/unseen")
    replace(prototypes, record=prototypes.record.model_copy(update={"measured": rates})).save(ATTRIBUTION)
    print_table([rates.model_dump()])

    calibration = SameAuthorCalibration.load(SAME_AUTHOR_FILE)
    evidence = [each.rates(calibration) for each in pair_trials(populations, baseline, style)]
    calibration.model_copy(update={"measured": evidence}).save(SAME_AUTHOR_FILE)
    print_table(
        [
            {"Writers": f"{each.writers} {each.population}", "Authors": truth, "Cllr": each.cost}
            | {name.value: share for name, share in shares.items()}
            for each in evidence
            for truth, shares in (("one", each.same), ("two", each.different))
        ]
    )


if __name__ == "__main__":
    run_step(__doc__, compare, fit, report)
