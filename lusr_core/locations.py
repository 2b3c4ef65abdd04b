"""Where the shipped files lie: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent

ASSETS = _ROOT / "assets"
PAGES_PACKAGE = "lusr_core.pages" if _ROOT == _PACKAGE else "pages"
SENTENCE_WEIGHTS = ASSETS / "weights" / "sentences"
"""The default detector."""
DETECTOR_WEIGHTS = ASSETS / "weights" / "detector"
"""The paper's DeepSVDD detector."""
STYLE_WEIGHTS = ASSETS / "weights" / "style"
INVERSION_WEIGHTS = ASSETS / "weights" / "inversion"
FIRST_STYLE_WEIGHTS = ASSETS / "weights" / "style-0.1"
"""Those of release 0.1.0, for the writer baselines that were fitted to them."""
CHANGE_WEIGHTS = ASSETS / "weights" / "change"
FIRST_CHANGE_WEIGHTS = ASSETS / "weights" / "change-0.1"
"""Those of release 0.1.0, for the calibrations that were made with them."""
RESULTS = ASSETS / "results"
PUNCTUATION_RESULTS = RESULTS / "punctuation"
