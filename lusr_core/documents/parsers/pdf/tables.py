"""Tables whose columns stand too close together for a gap alone to show them."""

from collections.abc import Iterator, Sequence

from .lines import Line

_FEWEST_ROWS = 3
_LONGEST_ROW_WORDS = 12
_MARKER_WIDTH = 1.4
_LEAST_GAP = 0.7


def aligned_rows(lines: Sequence[Line]) -> Iterator[Line]:
    """Short lines in a run, which each start a piece of text at one place."""
    run: list[Line] = []
    shared: set[int] = set()
    for line in [*lines, None]:
        own = _stops(line) if line else set()
        if line and shared & own:
            run.append(line)
            shared &= own
            continue
        gaps = (gap / row.points for row in run for start, gap in row.stops if round(start) in shared)
        if len(run) >= _FEWEST_ROWS and max(gaps) > _LEAST_GAP:
            yield from run
        run, shared = [line] if line else [], own


def _stops(line: Line) -> set[int]:
    """A list's text starts at one place too, but close to its marker."""
    if len(line.text.split()) > _LONGEST_ROW_WORDS:
        return set()
    after_marker = line.left + _MARKER_WIDTH * line.points
    return {round(start) for start, gap in line.stops if start - gap > after_marker and gap > line.points / 5}
