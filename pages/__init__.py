"""The app. `server` assembles it."""

import lusr_core  # noqa: F401  (it serves the paths that these modules had in earlier releases)
