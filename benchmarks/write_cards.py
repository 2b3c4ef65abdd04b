"""Write every shipped model's card again, from its records."""

from lusr_core import FewShotDetector, StyleChangeDetector
from lusr_core.locations import (
    CHANGE_WEIGHTS,
    DETECTOR_WEIGHTS,
    FIRST_CHANGE_WEIGHTS,
    INVERSION_WEIGHTS,
    SENTENCE_WEIGHTS,
    STYLE_WEIGHTS,
)
from lusr_core.report.model_card import write_change_card, write_model_card, write_style_card
from lusr_core.signals.fusion import FAST_FOLDER

if __name__ == "__main__":
    for folder in (SENTENCE_WEIGHTS, SENTENCE_WEIGHTS / FAST_FOLDER, DETECTOR_WEIGHTS):
        write_model_card(folder)
    for folder in (STYLE_WEIGHTS, INVERSION_WEIGHTS):
        write_style_card(folder, FewShotDetector.from_pretrained(folder).encoder.weights_hash)
    for folder in (CHANGE_WEIGHTS, FIRST_CHANGE_WEIGHTS):
        write_change_card(folder, StyleChangeDetector.from_pretrained(folder).weights_hash)
