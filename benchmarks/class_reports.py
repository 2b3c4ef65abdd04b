"""Time `lusr score --report` on a zip of 800-word Word files, start-up included. Exits 1 past a minute.

`python benchmarks/class_reports.py [ESSAYS]`, from the checkout. The class has 30 by default.
"""

import csv
import html
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from lusr_core.locations import ASSETS

ESSAYS = 30
WORDS = 800
MAX_SECONDS = 60

_PROMPT = "Choose one public service in your town, and argue for or against spending more on it."
_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def write_class(path: Path, essays: int) -> None:
    """The examples' words are drawn afresh for each essay, so that only the prompt repeats."""
    words = " ".join(each.read_text(encoding="utf-8") for each in sorted((ASSETS / "examples").rglob("*.txt"))).split()
    with zipfile.ZipFile(path, "w") as download:
        for number in range(essays):
            paragraphs = [_PROMPT, " ".join(random.Random(number).choices(words, k=WORDS))]
            body = "".join(f"<p><r><t>{html.escape(paragraph)}</t></r></p>" for paragraph in paragraphs)
            name = f"Participant_{number}_assignsubmission_file/essay.docx"
            with download.open(name, "w") as file, zipfile.ZipFile(file, "w") as essay:
                essay.writestr("word/document.xml", f'<document xmlns="{_WORD}"><body>{body}</body></document>')


def main(essays: int) -> int:
    with tempfile.TemporaryDirectory() as name:
        download, reports = Path(name) / "class.zip", Path(name) / "reports"
        write_class(download, essays)
        start = time.perf_counter()
        command = [sys.executable, "-m", "lusr_core", "score", str(download), "--report", str(reports)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - start
        with (reports / "class.csv").open(encoding="utf-8-sig", newline="") as file:
            scored = [int(row["Words"]) for row in csv.DictReader(file) if row["Score"]]
        pages = len(list(reports.glob("students/*.html")))
    print(f"{len(scored)} of {essays} essays scored, {sum(scored):,} words, {pages} reports, {seconds:.1f} s")
    return int(seconds >= MAX_SECONDS or not len(scored) == pages == essays)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else ESSAYS))
