"""When `match` says "None of these". DATA is the corpora's folder.

fit      writes the style weights' declining.json from validation texts; run it when those weights change
report   measures it on the test authors and recent/unseen, and adds the rates to that file
"""

from pathlib import Path

from steps import run_step

from lusr_core.cli.output import print_table
from lusr_core.datasets.corpus import read_corpus
from lusr_core.datasets.rows import grouped
from lusr_core.locations import STYLE_WEIGHTS
from lusr_core.match.declining import DECLINING_FILE, Declining
from lusr_core.models.pool import EncoderPool
from trainers.data.authors import Split
from trainers.data.cleaning import clean
from trainers.data.generator_families import generator_family
from trainers.evaluation.declining import SetTrials, fit_declining
from trainers.evaluation.vector_cache import cached_encoder
from trainers.evaluation.writer_trials import read_populations, usable


def set_trials(data: Path, split: Split, cache: Path) -> list[SetTrials]:
    """One generator stands for each family, so that another voice is another family."""
    populations, style = read_populations(data, split), cached_encoder(cache)
    rows = read_corpus([data / "recent" / ("unseen" if split == "test" else "transfer") / "slopindex"])
    generators = grouped((row for row in rows if row.is_generated), lambda row: row.generator)
    voices = list({generator_family(name): usable(map(clean, own)) for name, own in generators.items()}.values())
    trials = [SetTrials.of("Current models", [own for own in voices if own[1:]], populations[0].human_texts, style)]
    for each in populations:
        writers = [each.texts[own.start : own.stop] for own in each.writers]
        trials.append(SetTrials.of(each.name, writers, each.texts[len(each.human_texts) :], style))
    return trials


def fit(data: Path, cache: Path) -> None:
    weights_hash = EncoderPool().fastest(STYLE_WEIGHTS).weights_hash
    fit_declining(set_trials(data, "validation", cache), weights_hash).save(STYLE_WEIGHTS / DECLINING_FILE)


def report(data: Path, cache: Path) -> None:
    declining = Declining.load(STYLE_WEIGHTS / DECLINING_FILE)
    declined = [each.rates(declining) for each in set_trials(data, "test", cache)]
    declining.model_copy(update={"measured": declined}).save(STYLE_WEIGHTS / DECLINING_FILE)
    print_table([each.model_dump() for each in declined])


if __name__ == "__main__":
    run_step(__doc__, fit, report)
