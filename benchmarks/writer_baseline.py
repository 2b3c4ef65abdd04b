"""The writer baseline's method, calibration and error rates. DATA holds `authors`, `detect` and `verify`.

compare  measures each idea on the validation authors
letters  writes the letter habits; the families and the change model's second stage must then be fitted again
fit      writes the rest of assets/baseline from the training and validation authors; run it for new style weights
report   measures it on the test authors, essayists and students, and adds the rates to the calibration
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, Normalizer, StandardScaler
from steps import run_step

from lusr_core import StyleEncoder
from lusr_core.cli.output import print_table
from lusr_core.datasets.corpus import read_corpus
from lusr_core.datasets.rows import read_rows
from lusr_core.records.metrics import auroc
from lusr_core.text.windows import opening
from lusr_core.writers.baseline import (
    CALIBRATION_FILE,
    HABITS_FILE,
    WRITER_BASELINE,
    WriterBaseline,
)
from lusr_core.writers.calibration import WriterCalibration
from lusr_core.writers.cohort import COHORT_FILE, Cohort, genre_axes
from lusr_core.writers.letter_habits import LetterHabits
from trainers.data.authors import Problem, read_authors
from trainers.data.voices import draw_authors, draw_generators, draw_genres
from trainers.evaluation.vector_cache import cached_encoder
from trainers.evaluation.writer_baseline import (
    FALSE_ALARM_RATE,
    KNOWN_TEXTS,
    Encode,
    Fit,
    Signals,
    Similarities,
    own_threshold,
    percent_over,
    signals_of,
    similarities,
    student_rates,
)
from trainers.evaluation.writer_trials import COURSEWORK, SOURCES, read_populations, read_writers
from trainers.methods.discriminant import FOR_WRITERS, VoiceVectors, fit_discriminant

STYLE_SHARE, MACHINE_WEIGHT = 0.5, 0.05
AUTHORS = [
    *(f"authors/{name}" for name in ("blogs", "brennan_greenstadt", "newsgroups", "reddit-cmv", "reuters-c50")),
    *(f"detect/train/{name}" for name in ("blog_18f", "commencement", "job_statements")),
]
PROJECTION_TEXTS, COHORT_TEXTS = 1000, 200  # of each source
PROJECTION_STRENGTH, COHORT_TEXTS_A_GENERATOR = 0.7, 2
COHORT_TEXTS_A_GENRE, COHORT_WORDS, GENRE_AXES = 15, 200, 30

Idea = tuple[Signals, *tuple[Encode, ...]]


def function_words(texts: Sequence[str]) -> Encode:
    """Cosine Delta."""
    rates = TfidfVectorizer(vocabulary=sorted(ENGLISH_STOP_WORDS), token_pattern=r"\w+", use_idf=False, norm="l1")
    dense = FunctionTransformer(lambda counts: np.sqrt(counts.toarray()))
    return make_pipeline(rates, dense, StandardScaler(), Normalizer()).fit(texts).transform


def fused(style: Encode, habits: LetterHabits, cohort: Cohort) -> tuple[Signals, Encode, Encode]:
    signals = [
        (STYLE_SHARE, lambda texts: cohort.project(style(texts))),
        (1 - STYLE_SHARE, lambda texts: cohort.without_genre(habits.encode(texts))),
    ]
    return (
        signals,
        lambda texts: STYLE_SHARE * cohort.commonness(style(texts)),
        lambda texts: style(texts) @ cohort.machine_axis,
    )


def training_writers(data: Path) -> list[list[list[str]]]:
    return [read_writers(data, each, "train") for each in SOURCES]


def fit_cohort(data: Path, style: Encode, habits: LetterHabits) -> Cohort:
    """Without the generators among its vectors, a machine's text would be forgiven as a rare style."""
    rows = list(read_authors((data / path for path in AUTHORS), "train"))
    writers = list(draw_authors(rows, PROJECTION_TEXTS))
    authors = [VoiceVectors(own.genre, torch.tensor(style(own.texts))) for own in writers]
    projection = fit_discriminant(authors, [], PROJECTION_STRENGTH, FOR_WRITERS)
    labelled = list(read_corpus([data / "detect/train", data / "recent/train"]))
    voices, genres = list(draw_generators(labelled)), [genre.texts for genre in draw_genres(labelled)]
    people, machines = (
        style([text for voice in (*writers, *voices) if voice.is_machine == side for text in voice.texts]).mean(axis=0)
        for side in (False, True)
    )
    axis = MACHINE_WEIGHT * (machines - people) / np.linalg.norm(machines - people)
    texts = [text for author in draw_authors(rows, COHORT_TEXTS) for text in author.texts]
    texts += [text for voice in voices if voice.is_machine for text in voice.texts[:COHORT_TEXTS_A_GENERATOR]]
    texts += filter(None, (opening(text, COHORT_WORDS) for own in genres for text in own[:COHORT_TEXTS_A_GENRE]))
    genres += [[text for own in population for text in own] for population in training_writers(data)]
    axes = genre_axes(map(habits.encode, genres), GENRE_AXES)
    cohort = Cohort(style(texts), projection.mean.numpy(), projection.matrix.numpy(), axis, axes)
    return replace(cohort, vectors=cohort.project(cohort.vectors))


def fit_thresholds(found: Sequence[Similarities]) -> Fit:
    """The coursework's writers mix lab reports with personal essays. Its threshold would pass many machine texts."""
    return Fit.on([each for each in found if each.population != COURSEWORK.name])


def compare(data: Path, cache: Path) -> None:
    training, populations = training_writers(data), read_populations(data, "validation")
    habits, style = LetterHabits.load(WRITER_BASELINE / HABITS_FILE), cached_encoder(cache)
    cohort, texts = fit_cohort(data, style, habits), [text for each in training for own in each for text in own]
    ideas: dict[str, Idea] = {
        "Function words": ([(1, function_words(texts))],),
        "Style vectors": ([(1, style)],),
        "Style vectors, projected for writers": ([(1, lambda texts: cohort.project(style(texts)))],),
        "Letter habits": ([(1, habits.encode)],),
        "Letter habits, less the genres'": ([(1, lambda texts: cohort.without_genre(habits.encode(texts)))],),
        "Both": fused(style, habits, cohort)[:1],
        "Both, with the cohort": fused(style, habits, cohort)[:2],
        "The same, with the drift toward machines": fused(style, habits, cohort),
    }
    rows = []
    for name, idea in ideas.items():
        found = list(similarities(populations, *idea))
        fitted, three = fit_thresholds(found), [each for each in found if each.known_texts == KNOWN_TEXTS[-1]]
        rates, distances = list(map(fitted.rates, three)), [each.distances(fitted.scale) for each in three]
        means = {
            "AUROC, others": [auroc(own, others) for own, others, _ in distances],
            "False alarms": [each.false_alarms for each in rates],
            "Others caught": [each.others_caught for each in rates],
            "Machines caught": [each.machines_caught for each in rates],
        }
        rows.append({"Idea": name} | {heading: f"{np.mean(np.array(each)):.1f}" for heading, each in means.items()})
    print_table(rows)


def letters(data: Path, _cache: Path) -> None:
    WRITER_BASELINE.mkdir(exist_ok=True)
    LetterHabits.fit(training_writers(data)).save(WRITER_BASELINE / HABITS_FILE)


def fit(data: Path, cache: Path) -> None:
    habits = LetterHabits.load(WRITER_BASELINE / HABITS_FILE)
    encoder, populations = StyleEncoder.from_pretrained(), read_populations(data, "validation")
    cohort = fit_cohort(data, style := cached_encoder(cache), habits)
    found = list(similarities(populations, *fused(style, habits, cohort)))
    fitted = fit_thresholds(found)
    WriterCalibration(
        style_weights_hash=encoder.weights_hash,
        habits_hash=habits.hash,
        cohort_hash=cohort.hash,
        style_share=STYLE_SHARE,
        scale=fitted.scale,
        false_alarm_rate=FALSE_ALARM_RATE,
        thresholds=fitted.thresholds,
        writers={each.name: len(each.writers) for each in populations if each.name != COURSEWORK.name},
    ).save(WRITER_BASELINE / CALIBRATION_FILE)
    cohort.save(WRITER_BASELINE / COHORT_FILE)
    print_table([fitted.rates(each).model_dump(exclude={"are_students"}) for each in found])


def report(data: Path, cache: Path) -> None:
    measure(data, WRITER_BASELINE, cached_encoder(cache))


def measure(data: Path, folder: Path, style: Encode) -> None:
    baseline, populations = WriterBaseline.from_pretrained(folder), read_populations(data, "test")
    calibration = baseline.calibration
    found = list(similarities(populations, *signals_of(baseline, style), lambda texts: baseline.leaning(style(texts))))
    measured = list(map(Fit(calibration.scale, calibration.thresholds).rates, found))
    problems = read_rows([data / "verify" / "pan14-essays"], Problem)
    measured.append(student_rates("PAN 2014 student essays", problems, baseline, style))
    calibration.model_copy(update={"measured": measured}).save(folder / CALIBRATION_FILE)
    print_table([each.model_dump(exclude={"are_students"}) for each in measured])
    print(f"\nAt each population's own {FALSE_ALARM_RATE:.0%} threshold, which cannot be known in use:")
    writers = {each.name: len(each.writers) for each in populations}
    for each in (each for each in found if each.known_texts == KNOWN_TEXTS[-1]):
        own, *substitutes = each.distances(calibration.scale)
        others, machines = (percent_over(side, own_threshold(own)) for side in substitutes)
        words = np.median(each.words[:, :, 0], axis=1).astype(int).tolist()
        print(
            f"{each.population}: {others}% of others, {machines}% of machines; {writers[each.population]} writers; "
            f"median words (own, other, machine) {words}"
        )


if __name__ == "__main__":
    run_step(__doc__, compare, letters, fit, report)
