"""Model cards, from the records beside the weights."""

from pathlib import Path

from ..calibration.binding import CALIBRATION_FILE
from ..changes.calibration import ChangeCalibration
from ..changes.layout import CHANGE_CONFIG_FILE, ChangeConfig
from ..detect.calibration import Calibration
from ..match.reference_humans import REFERENCE_FILE, ReferenceRecord
from ..models.config import ENCODER_FILE, EncoderConfig
from ..models.weight_folders import CARD_OPENING
from ..records.benchmark import Benchmark
from ..records.training import (
    FITTING_FILE,
    TRAINING_FILE,
    WHITENING_RECORD_FILE,
    FittingRecord,
    TrainingRecord,
    WhiteningRecord,
)
from ..signals.fusion import FAST_FOLDER, FUSION_FILE
from ..signals.ngram_experts import NGRAM_CONFIG_FILE
from ..signals.tagger_files import TAGGER_CONFIG_FILE, TaggerConfig, holds_shared_encoder
from ..storage import OutputFile
from .figures import benchmark_tables, shuffle_row
from .headlines import EVALUATIONS_FOLDER, headlines, recorded_evaluations
from .results import recorded_sections
from .templates import render

_HEADLINE_COLUMNS = ("k=1", "k=5", "k=5, pooled", "Mean")


def card_file(folder: Path) -> OutputFile:
    return OutputFile(folder / "README.md", CARD_OPENING)


def write_model_card(folder: Path, home: Path | None = None) -> None:
    """For weights that are yet to be moved into place, the evaluations are those in their `home`."""
    calibration = Calibration.load(folder / CALIBRATION_FILE) if (folder / CALIBRATION_FILE).is_file() else None
    by_sentence = any((folder / name).is_file() for name in (FUSION_FILE, NGRAM_CONFIG_FILE))
    paths = (f"{FAST_FOLDER}/{FITTING_FILE}", FITTING_FILE)
    fittings = {path: FittingRecord.load(folder / path) for path in paths if (folder / path).is_file()}
    training = _training(folder)
    card = render(
        "sentence_card.md" if by_sentence else "model_card.md",
        encoder=None if by_sentence else EncoderConfig.load(folder / ENCODER_FILE),
        tagger=_tagger(folder) if (folder / FUSION_FILE).is_file() else None,
        fittings=fittings,
        training=training,
        sources=sorted({name for record in (training, *fittings.values()) if record for name in record.sources}),
        calibration=calibration,
        evaluations=recorded_evaluations(home or folder, calibration),
        headlines=headlines,
    )
    card_file(folder).write_text(card)


def _tagger(folder: Path) -> dict[str, object]:
    if not holds_shared_encoder(folder):
        return TaggerConfig.load(folder / TAGGER_CONFIG_FILE).model_dump()
    encoder = EncoderConfig.load(folder / ENCODER_FILE)
    return {"backbone": encoder.backbone, "layers": encoder.layers and max(encoder.layers)}


def write_style_card(folder: Path, weights_hash: str) -> None:
    """With the recorded figures of these very weights, if there are any."""
    training = _training(folder)
    whitening = WhiteningRecord.load(folder / WHITENING_RECORD_FILE)
    reference = ReferenceRecord.load(folder / REFERENCE_FILE) if (folder / REFERENCE_FILE).is_file() else None
    recipe, validations, trained_on = (
        (training.recipe, training.validation, training.sources) if training else ({}, [], {})
    )
    shuffles = [shuffle_row(line) for line in validations if "shuffled_loss" in line]
    figures = [
        {"Experiment": section.title, "Measure": f"{table}, {column}", "Figure": str(estimate)}
        for section in recorded_sections()
        if section.benchmark.protocol != "knn"
        for entry in section.benchmark.entries
        if entry.weights_hash == weights_hash
        for table, columns in entry.figures.items()
        for column, estimate in columns.items()
        if column in _HEADLINE_COLUMNS
    ]
    card = render(
        "style_card.md",
        encoder=EncoderConfig.load(folder / ENCODER_FILE),
        weights_hash=weights_hash,
        whitening=whitening,
        reference=reference,
        other_sources=sorted({*whitening.sources, *(reference.sources if reference else ())} - set(trained_on)),
        training=training,
        has_labels=recipe.get("method") == "contrast" or bool(recipe.get("voices")),
        last_shuffle=shuffles[-1] if shuffles else None,
        figures=figures,
    )
    card_file(folder).write_text(card)


def write_change_card(folder: Path, weights_hash: str, home: Path | None = None) -> None:
    """With the recorded figures of these very weights, if there are any in the folder or in its future `home`."""
    records = {path: Benchmark.load(path) for path in sorted((home or folder).glob(f"{EVALUATIONS_FOLDER}/*.json"))}
    card = render(
        "change_card.md",
        encoder=EncoderConfig.load(folder / ENCODER_FILE),
        head=ChangeConfig.load(folder / CHANGE_CONFIG_FILE),
        weights_hash=weights_hash,
        calibration=ChangeCalibration.load(folder / CALIBRATION_FILE),
        training=_training(folder),
        has_fitting=(folder / FITTING_FILE).is_file(),
        measured=[
            (f"{EVALUATIONS_FOLDER}/{path.name}", record, benchmark_tables(record))
            for path, record in records.items()
            if all(entry.weights_hash == weights_hash for entry in record.entries)
        ],
    )
    card_file(folder).write_text(card)


def _training(folder: Path) -> TrainingRecord | None:
    return TrainingRecord.load(folder / TRAINING_FILE) if (folder / TRAINING_FILE).is_file() else None
