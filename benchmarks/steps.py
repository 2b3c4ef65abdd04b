"""The command line of a script that has several steps over the corpora."""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path


def run_step(description: str, *offered: Callable[[Path, Path], None]) -> None:
    steps = {step.__name__: step for step in offered}
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=steps)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--cache", type=Path, help="A folder that keeps the texts' vectors between steps.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        steps[arguments.step](arguments.data, arguments.cache or Path(scratch))
