"""Where the shipped files lie: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent

ASSETS = _ROOT / "assets"
PAGES_PACKAGE = "lusr_core.pages" if _ROOT == _PACKAGE else "pages"
TRAINERS_PACKAGE = "lusr_core.trainers" if _ROOT == _PACKAGE else "trainers"
SENTENCE_WEIGHTS = ASSETS / "weights" / "sentences"
"""The default detector."""
DETECTOR_WEIGHTS = ASSETS / "weights" / "detector"
"""The paper's DeepSVDD detector."""
STYLE_WEIGHTS = ASSETS / "weights" / "style"
INVERSION_WEIGHTS = ASSETS / "weights" / "inversion"
CHANGE_WEIGHTS = ASSETS / "weights" / "change"
FIRST_CHANGE_WEIGHTS = ASSETS / "weights" / "change-0.1"
"""Those of release 0.1.0, which the second stage of style change reads with."""
RESULTS = ASSETS / "results"
PUNCTUATION_RESULTS = RESULTS / "punctuation"
