"""`python -m lusr_core`, which is also what `accelerate launch -m lusr_core` runs."""

from .cli.main import main

main()
