"""Write the manual's page of results, and the encoders' and the change model's cards, from the recorded figures."""

from pathlib import Path

from lusr_core import StyleChangeDetector, StyleEncoder
from lusr_core.locations import (
    CHANGE_WEIGHTS,
    FIRST_CHANGE_WEIGHTS,
    INVERSION_WEIGHTS,
    STYLE_WEIGHTS,
)
from lusr_core.report.model_card import write_change_card, write_style_card
from lusr_core.report.results import results_page

if __name__ == "__main__":
    (Path(__file__).parents[1] / "docs" / "results.md").write_text(results_page(), encoding="utf-8")
    for folder in (STYLE_WEIGHTS, INVERSION_WEIGHTS):
        write_style_card(folder, StyleEncoder.from_pretrained(folder).weights_hash)
    for folder in (CHANGE_WEIGHTS, FIRST_CHANGE_WEIGHTS):
        write_change_card(folder, StyleChangeDetector.from_pretrained(folder).weights_hash)
