"""Write one row a document to a file, so that a run which was killed can go on.

Rows are appended to OUT.partial, and count only once OUT.progress says so. OUT itself appears whole, at the end.
"""

import json
import os
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from pydantic import ConfigDict, Field

from ..errors import InputError
from ..storage import OutputFile, StoredModel
from ..storage.staging import alone, explained
from . import row_files
from .source import Corpus, InputChanged, Position
from .tasks import BatchResults, Engine, Settings, Task, in_this_process

_AGAIN = "Give another file, or add --restart to replace it."


class CorpusProgress(StoredModel):
    model_config = ConfigDict(frozen=False)

    FORMAT = "lusr-corpus-progress"
    WORKING_FILE = True

    listing: str
    settings: Settings = Field(default_factory=dict)
    position: Position = Position()
    size: int = 0
    """Of OUT.partial. Anything past it is from a batch that was interrupted."""
    checksum: int = 0
    without_result: int = 0
    verdicts: Counter[str] = Field(default_factory=Counter)


class CorpusJob:
    def __init__(self, corpus: Corpus, task: Task, out: Path) -> None:
        self._task, self._out = task, out.resolve()
        if any(Path(given).resolve() == self._out for given in corpus.inputs):
            raise InputError(f"{out} is one of the inputs. Give another file.")
        self._corpus = corpus.without(out)
        _, self._kept, self._record, self._lock, _ = self._corpus.own_files

    def run(
        self,
        engine: Engine = in_this_process,
        *,
        restart: bool = False,
        on_progress: Callable[[int], None] = lambda done: None,
        on_rows: Callable[[Iterator[row_files.Row]], None] | None = None,
    ) -> CorpusProgress:
        """`on_progress` gets the count of rows done, first at the start. `on_rows` gets them all, without vectors."""
        # An earlier run's progress vouches for its table. Nothing tells an array from another program's.
        vouched = self._record.exists() or (restart and not row_files.is_table(self._out))
        output = OutputFile(self._out, row_files.opening(self._out), opening_is_proof=vouched)
        output.check()
        with explained(self._out), self._alone():
            progress = self._earlier_progress(restart)
            on_progress(progress.position.documents)
            with self._kept.open("a+b") as kept:
                kept.truncate(progress.size)
                try:
                    with closing(engine(self._task, partial(self._corpus.batches, progress.position))) as outcomes:
                        for outcome in outcomes:
                            self._keep(outcome, kept, progress)
                            on_progress(progress.position.documents)
                except InputChanged:
                    raise self._other_input() from None
                self._publish(kept, progress, output)
                if on_rows:
                    kept.seek(0)
                    on_rows({key: each for key, each in json.loads(line).items() if key != "vector"} for line in kept)
            if not row_files.is_table(self._out):
                self._record.unlink()
            self._kept.unlink()
        return progress

    @contextmanager
    def _alone(self) -> Iterator[None]:
        self._out.parent.mkdir(parents=True, exist_ok=True)
        with alone(self._lock, self._out, seconds=0):
            try:
                yield
            finally:
                if self._kept.is_file() and not self._record.exists():  # it failed before its first batch
                    self._kept.unlink()

    def _earlier_progress(self, restart: bool) -> CorpusProgress:
        listing = self._corpus.listing_digest()
        if restart or not (self._kept.exists() and self._record.exists()):
            # Vectors are quick to ask for again, and a table may be a night's work.
            if row_files.is_table(self._out) and self._out.exists() and self._out.stat().st_size and not restart:
                raise InputError(f"{self._out} is finished already. {_AGAIN}")
            self._record.unlink(missing_ok=True)
            return CorpusProgress(listing=listing)
        progress = CorpusProgress.load(self._record)
        if progress.listing != listing:
            raise self._other_input()
        if checksum_of_start(self._kept, progress.size) != progress.checksum:
            raise InputError(f"{self._kept} has been changed since it was written. {_AGAIN}")
        return progress

    def _other_input(self) -> InputError:
        return InputError(f"The unfinished run in {self._out} read another input, or the input has changed. {_AGAIN}")

    def _keep(self, outcome: BatchResults, kept: IO[bytes], progress: CorpusProgress) -> None:
        if progress.settings and (other := outcome.differences(progress.settings)):
            raise InputError(f"The earlier rows of {self._out} were made with another {other}. {_AGAIN}")
        rows = [row_files.kept_row(each, n) for n, each in enumerate(outcome.results, progress.position.documents)]
        lines = "".join(json.dumps(row) + "\n" for row in rows).encode()
        append_lines(kept, lines)
        progress.settings, progress.position = outcome.settings, outcome.end
        progress.size, progress.checksum = progress.size + len(lines), zlib.crc32(lines, progress.checksum)
        progress.without_result += sum(row["reason"] is not None for row in rows)
        progress.verdicts.update(row["verdict"] for row in rows if "verdict" in row)
        progress.save(self._record)

    def _publish(self, kept: IO[bytes], progress: CorpusProgress, output: OutputFile) -> None:
        if not progress.position.documents:
            raise InputError("The input holds no documents.")
        kept.seek(0)
        with output.writing() as new, new.open("wb") as file:
            row_files.publish(kept, progress.position.documents, self._out.suffix, file)


def append_lines(file: IO[bytes], lines: bytes) -> None:
    file.write(lines)
    file.flush()
    os.fsync(file.fileno())


def checksum_of_start(path: Path, size: int) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(min(size, 2**20)):
            checksum, size = zlib.crc32(block, checksum), size - len(block)
    return checksum
