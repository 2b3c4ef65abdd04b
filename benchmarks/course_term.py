"""Check and keep a term of 30 assignments. Exits 1 if checking the last takes over twice as long as the third.

`python benchmarks/course_term.py [ESSAYS] [--quick]`, from the checkout. ESSAYS is a corpus file of 900 essays or more,
such as DATA/detect/calibration/ellipse.jsonl.gz. Without one the texts are made up, and share no phrase by chance.
`--quick` gives the untimed weeks the n-gram detector, random style vectors and no search, and stores as much for them.
"""

import argparse
import multiprocessing
import shutil
import sys
import tempfile
import time
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from unittest import mock

import numpy as np
from made_up import made_up_text

from lusr_core import Document, Examiner, read_documents
from lusr_core.courses.checking import CourseResults
from lusr_core.courses.course import Course
from lusr_core.locations import SENTENCE_WEIGHTS

STUDENTS, WEEKS, TIMED = 30, 30, (3, 30)
MADE_UP_WORDS, COPIED_WORDS = 500, 80
MOST_TIMES_AS_LONG = 2

_PLEDGE = "I confirm that this essay is my own work, and that I have named every source that I used in writing it."


def class_of(week: int, essays: list[str]) -> list[Document]:
    """Every essay has the same pledge. In a timed week, the second student copies from the first one's first essay."""
    texts = essays[(week - 1) * STUDENTS : week * STUDENTS]
    if week in TIMED:
        start = TIMED.index(week) * COPIED_WORDS
        texts[1] += "\n\n" + " ".join(essays[0].split()[start : start + COPIED_WORDS])
    return [
        Document(f"student{n}_{n}_{week:03}_essay.txt", f"{_PLEDGE}\n\n{text}", f"student{n}", author_id=str(n))
        for n, text in enumerate(texts, start=1)
    ]


def checked(course: Course, examiner: Examiner, week: int, documents: list[Document]) -> CourseResults:
    check = course.check(examiner, f"Week {week}", documents)
    list(check.run())
    return check.results


def timed(path: Path, week: int, documents: list[Document]) -> tuple[float, float, int, bool]:
    """In a new process: the seconds with the models' loading, and then without."""
    examiner, marks = Examiner(), [time.process_time()]
    for _ in range(2):
        copier = checked(Course(path), examiner, week, documents).entries[1]
        marks.append(time.process_time())
    assert copier.overlap and copier.baseline
    is_found = any(str(match.id).startswith("Week 1/student1_") for match in copier.overlap.matches)
    return marks[1] - marks[0], marks[2] - marks[1], len(copier.baseline.known), is_found


def keep_term(folder: Path, essays: list[str], is_quick: bool) -> None:
    """Leaves a copy of the course as it was before each timed week."""
    course = Course.create(folder / "course.lusr", "A term")
    examiner = Examiner(SENTENCE_WEIGHTS / "fast" if is_quick else None)
    with ExitStack() as stand_ins:
        if is_quick:
            embedder, draw = examiner.writer_baseline.encoder, np.random.default_rng(0)
            size = len(embedder.encode(essays[0]))
            stand_ins.enter_context(
                mock.patch.object(embedder, "encode", lambda text, **_: draw.standard_normal(size, np.float32))
            )
            stand_ins.enter_context(mock.patch("lusr_core.courses.kept_work.likely_sources", return_value=[]))
        for week in range(1, WEEKS):
            course.keep(f"Week {week}", checked(course, examiner, week, class_of(week, essays)))
            if week + 1 in TIMED:
                shutil.copy(course.path, folder / f"{week + 1}.lusr")


def main(corpus: Path | None, is_quick: bool) -> int:
    needed = STUDENTS * WEEKS
    texts = (each.text for each in read_documents(corpus)) if corpus else None
    essays = list(islice(texts, needed)) if texts else [made_up_text(seed, MADE_UP_WORDS) for seed in range(needed)]
    if len(essays) < needed:
        sys.exit(f"{corpus} has {len(essays)} of the {needed} essays needed.")
    print(f"{STUDENTS} students, {np.mean([len(each.split()) for each in essays]):.0f} words an essay")
    rows = []
    with tempfile.TemporaryDirectory() as name:
        keep_term(Path(name), essays, is_quick)
        for week in TIMED:
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                rows.append(pool.apply(timed, (path := Path(name, f"{week}.lusr"), week, class_of(week, essays))))
            fresh, warm, known, is_found = rows[-1]
            print(
                f"Assignment {week}: {fresh:.1f} processor s after a restart, {warm:.1f} s with the models loaded; "
                f"{known} earlier texts compared; the copy from week 1 {'found' if is_found else 'MISSED'}; "
                f"{path.stat().st_size / 2**20:.0f} MB"
            )
    ratios = [late / early for early, late in zip(rows[0][:2], rows[1][:2], strict=True)]
    print(f"{ratios[0]:.2f} times as long after a restart, and {ratios[1]:.2f} times with the models loaded")
    return int(max(ratios) > MOST_TIMES_AS_LONG or not all(row[3] for row in rows))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("essays", nargs="?", type=Path)
    parser.add_argument("--quick", action="store_true")
    given = parser.parse_args()
    sys.exit(main(given.essays, given.quick))
