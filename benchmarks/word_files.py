"""Count the CPU time that reading a zip of 500 Word files takes, with start-up and parsers. Exits 1 past 15 seconds.

`python benchmarks/word_files.py`, from the checkout, on Linux or macOS.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from class_reports import WORDS, write_class

FILES = 500
MAX_CPU_SECONDS = 15


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        download = Path(folder) / "class.zip"
        write_class(download, FILES)
        command = [sys.executable, "-m", "lusr_core", "extract", str(download), "--json"]
        lines = subprocess.run(command, check=True, capture_output=True).stdout.splitlines()
    read = sum(len(json.loads(line)["text"].split()) > 0.9 * WORDS for line in lines)
    seconds = os.times().children_user + os.times().children_system
    print(f"{read} of {FILES} files of {WORDS} words read in {seconds:.1f} CPU-seconds")
    return int(seconds >= MAX_CPU_SECONDS or read < FILES)


if __name__ == "__main__":
    sys.exit(main())
