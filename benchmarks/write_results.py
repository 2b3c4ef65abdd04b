"""Write the manual's page of results, and the style weights' model card, from the records in assets/results."""

from pathlib import Path

from lusr_core import StyleEncoder
from lusr_core.locations import STYLE_WEIGHTS
from lusr_core.report.model_card import write_style_card
from lusr_core.report.results import results_page

if __name__ == "__main__":
    (Path(__file__).parents[1] / "docs" / "results.md").write_text(results_page(), encoding="utf-8")
    write_style_card(STYLE_WEIGHTS, StyleEncoder.from_pretrained().weights_hash)
