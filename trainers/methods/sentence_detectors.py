"""Make a whole detector from a recipe, weights and calibration: the n-gram experts, or their fusion with a tagger."""

import random
import time
from collections import Counter
from pathlib import Path

import numpy as np
from tqdm.auto import tqdm

from lusr_core.calibration.binding import CALIBRATION_FILE
from lusr_core.datasets.corpus import sample_corpus
from lusr_core.datasets.references import read_references
from lusr_core.datasets.rows import grouped
from lusr_core.detect.detector import ZeroShotDetector
from lusr_core.detect.loading import fast_folder
from lusr_core.records.training import FITTING_FILE, FittingRecord, copy_training_record
from lusr_core.signals.families import FAMILIES, HUMAN
from lusr_core.signals.fusion import FusedSignal, FusionConfig, NgramSignal, assemble
from lusr_core.signals.interface import Signal
from lusr_core.signals.tagger import SentenceTagger
from lusr_core.text.windows import count_words, group_sentences

from ..data.sentence_mix import SentenceMix
from ..settings.sentences import CalibrationSettings, FusionRecipe, NgramRecipe
from .ngrams import fit_experts


def make_ngram_detector(recipe: NgramRecipe, data: Path, weights: Path) -> None:
    started, settings = time.monotonic(), recipe.data
    mix = SentenceMix.for_training(settings, data)
    experts = fit_experts(mix, SentenceMix(settings, settings.validation, data), recipe.model, recipe.seed)
    experts.save(weights)
    _calibrate(NgramSignal(experts), recipe.calibration, data, weights)
    _record(recipe, mix.sources, started, weights)


def make_fused_detector(recipe: FusionRecipe, data: Path, weights: Path, device: str | None = None) -> None:
    started, model = time.monotonic(), recipe.model
    ngrams, tagger = fast_folder(model.ngrams), SentenceTagger.load(model.tagger, device)
    held_out = SentenceMix(recipe.data, recipe.data.validation, data)
    evidence = _human_evidence(tagger, held_out, model.windows, random.Random(recipe.seed))
    spreads = evidence.std(axis=0)
    centres = evidence.mean(axis=0) + spreads * [model.handicaps.get(family, 0) for family in FAMILIES]
    config = FusionConfig(
        centres=centres.round(4).tolist(),
        spreads=spreads.round(4).tolist(),
        tagger_shares=[model.tagger_shares.get(family, 0) for family in FAMILIES],
        spare_below=model.spare_below,
    )
    assemble(weights, config, ngrams, model.tagger)
    copy_training_record(model.tagger, weights)
    _calibrate(FusedSignal(weights, tagger), recipe.calibration, data, weights)
    _record(recipe, Counter(), started, weights)


def _human_evidence(tagger: SentenceTagger, mix: SentenceMix, count: int, generator: random.Random) -> np.ndarray:
    """Windows x families."""
    found = []
    for text in generator.choices(mix.texts[HUMAN], mix.shares(HUMAN), k=count):
        words = [count_words(sentence) for sentence in text.sentences]
        window = generator.choice(group_sentences(words))
        [evidence] = tagger.evidence([text.sentences[window.start : window.stop]])
        found.append(np.average(evidence, 0, words[window.start : window.stop]))
    return np.array(found)


def _calibrate(signal: Signal, settings: CalibrationSettings, data: Path, weights: Path) -> None:
    human = read_references([data / path for path in settings.human], "human", None, tqdm.write)
    machine = read_references([data / path for path in settings.machine], "machine", None, tqdm.write)
    populations = {
        source: tqdm([row.document for row in rows], f"Scoring {source}", mininterval=2)
        for source, rows in grouped(sample_corpus(human, settings.limit), lambda row: row.source).items()
    }
    charted = [row.own_text for row in sample_corpus(machine, settings.machine_limit)]
    ZeroShotDetector(signal=signal).calibrate(populations, charted).save(weights / CALIBRATION_FILE)


def _record(recipe: NgramRecipe | FusionRecipe, sources: Counter[str], started: float, weights: Path) -> None:
    minutes = round((time.monotonic() - started) / 60, 1)
    FittingRecord(recipe=recipe.as_record(), minutes=minutes, sources=sources).save(weights / FITTING_FILE)
