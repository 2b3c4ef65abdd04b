"""Results go to standard output; progress and warnings go to standard error."""

import io
import json
import math
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice
from typing import Any, TypeVar

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text
from tqdm import tqdm

from ..progress import watching
from ..results import Result
from ..text.printable import printable

Item = TypeVar("Item")
SomeResult = TypeVar("SomeResult", bound=Result)

_PIPED_WIDTH = 400
_PAGE_ROWS = 1000


def write_any_character() -> None:
    """Windows gives a redirected stream its local code page, which lacks the letters of many names."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")


def warn(message: str) -> None:
    tqdm.write(printable(message), file=sys.stderr)


def with_progress(items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    yield from tqdm(items, description, total, unit="text", **_bar_options())


@contextmanager
def share_bar(description: str) -> Iterator[None]:
    """A bar for the work inside it."""
    layout = "{l_bar}{bar}| {elapsed}<{remaining}"
    bar = tqdm(desc=description, total=100, bar_format=layout, **_bar_options())
    with bar, watching(lambda share: bar.update(round(100 * share) - bar.n)):
        yield


@contextmanager
def count_bar(description: str) -> Iterator[Callable[[int], None]]:
    """A bar for work that reports the count done. The first count is what an earlier run did."""
    with ExitStack() as stack:
        bars: list[tqdm] = []

        def report(done: int) -> None:
            if not bars:
                if done:
                    warn(f"Going on after the {done:,} texts that are done.")
                bars.append(stack.enter_context(tqdm(desc=description, initial=done, unit="text", **_bar_options())))
            bars[0].update(done - bars[0].n)

        yield report


def _bar_options() -> dict[str, Any]:
    """A bar appears once the work has taken a moment, and seldom redraws in a log file."""
    interval = 0.2 if sys.stderr.isatty() else 20
    return {"delay": 2, "leave": False, "mininterval": interval, "maxinterval": interval}


def print_json(row: Mapping[str, Any]) -> None:
    """JSON has no NaN, so an undefined figure is null."""
    try:
        line = json.dumps(row, allow_nan=False)
    except ValueError:
        line = json.dumps(json.loads(json.dumps(row), parse_constant=lambda _: None))
    print(line, flush=True)


def print_json_rows(rows: Iterable[Mapping[str, Any]]) -> None:
    for row in rows:
        print_json(row)


def pages_of(items: Iterable[Item]) -> Iterator[list[Item]]:
    """A table is laid out in memory, so a corpus gets several."""
    remaining = iter(items)
    while page := list(islice(remaining, _PAGE_ROWS)):
        yield page


def print_table(rows: Sequence[Mapping[str, object]]) -> None:
    if not rows:
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in rows[0]:
        table.add_column(Text(printable(name)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(_cell(value)) for value in row.values()))
    Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH).print(table)


def print_results(
    results: Iterable[SomeResult], as_json: bool, to_rows: Callable[[list[SomeResult]], Sequence[Mapping[str, object]]]
) -> list[SomeResult]:
    """JSON rows are printed as they come and not kept. The results of the last table are returned."""
    page: list[SomeResult] = []
    if as_json:
        print_json_rows(result.to_dict() for result in results)
    else:
        for page in pages_of(results):
            print_table(to_rows(page))
    return page


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.3f}"
    return "" if value is None else printable(str(value))
