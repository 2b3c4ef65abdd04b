"""A class's results as rows and HTML fragments, for the app and the reports."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..classroom.check import ClassResults, Entry
from ..detect.results import Verdict
from ..text.printable import printable
from ..text.warnings import hidden_words
from ..writers.baseline import Standing
from .overlaps import SharingPair, counted_sharings, pairs_html, shared_pairs, sharings
from .policy import place
from .tables import Row, shared_words
from .templates import render
from .wording import HEADLINES, chance_of_any, evidence, headline, short_note
from .writer_baseline import STANDINGS

_BINS = 20
# From the foot of a bar to its top.
_STACKED = (Verdict.NO_EVIDENCE, Verdict.INCONCLUSIVE, Verdict.MIXED, Verdict.LIKELY_MACHINE)


def class_rows(entries: Sequence[Entry]) -> list[Row]:
    return [
        {
            "Student": printable(entry.name),
            "Verdict": headline(entry.result),
            **({"Earlier work": STANDINGS[entry.baseline.standing]} if entry.baseline else {}),
            "Score": None if entry.result.score is None else round(entry.result.score, 3),
            "Words": entry.result.words,
            "Note": _note(entry),
            "File": printable(entry.file),
        }
        for entry in entries
    ]


def flags_first(results: ClassResults) -> list[Entry]:
    return sorted(results.entries, key=lambda entry: place(entry.result, entry.overlap, results.allows_polishing))


def overview_html(results: ClassResults) -> str:
    counts = Counter(entry.result.verdict for entry in results.entries)
    scored = len(results.entries) - counts[Verdict.NOT_SCORED]
    return render(
        "class_overview.html",
        results=results,
        counts={verdict: counts[verdict] for verdict in _STACKED[::-1]},
        headlines=HEADLINES,
        scored=scored,
        flagged=sum(count for verdict, count in counts.items() if verdict.is_flag),
        chance=chance_of_any(results.false_alarm_rate, scored),
        with_hidden_words=sum(bool(hidden_words(entry.result.set_apart)) for entry in results.entries),
        copies=sum(entry.copied for entry in results.entries),
        sharings=sharings(_pairs(results)),
        counted_sharings=counted_sharings,
        chart=distribution(results),
        **_baseline_summary(results),
    )


def repeated_html(results: ClassResults) -> str:
    if not results.repeated:
        return ""
    names = {entry.student: entry.name for entry in results.entries}
    return render("class_repeated.html", passages=results.repeated, names=names, headlines=HEADLINES, evidence=evidence)


def class_pairs_html(results: ClassResults) -> str:
    return pairs_html(_pairs(results), "Texts that share passages")


def _pairs(results: ClassResults) -> list[SharingPair]:
    entries = sorted(results.entries, key=lambda entry: entry.position)
    return shared_pairs([entry.overlap for entry in entries if entry.overlap])


def distribution(results: ClassResults) -> dict[str, Any] | None:
    """The class's scores in bins, beside what reference humans would give for texts of the same lengths."""
    scored = [entry.result for entry in results.entries if entry.result.score is not None]
    if not scored:
        return None
    bands = [results.calibration.band(result.words, results.false_alarm_rate) for result in scored]
    humans = {band.min_words: band for band in bands}
    everything = [*(result.score for result in scored), *(score for band in humans.values() for score in band.human)]
    edges = np.histogram_bin_edges(np.array(everything, dtype=float), _BINS)
    shares = {start: np.histogram(band.human, edges)[0] / band.size for start, band in humans.items()}
    expected = np.sum([shares[band.min_words] for band in bands], axis=0)
    counts = {
        verdict: np.histogram([each.score or 0 for each in scored if each.verdict is verdict], edges)[0]
        for verdict in _STACKED
    }
    bins = [
        {"counts": {verdict: int(own[n]) for verdict, own in counts.items()}, "expected": float(expected[n])}
        for n in range(_BINS)
    ]
    tallest = max(np.sum(list(counts.values()), axis=0).max(), expected.max())
    return {"bins": bins, "tallest": float(tallest), "ticks": edges[:: _BINS // 4].tolist()}


def _baseline_summary(results: ClassResults) -> dict[str, object]:
    if not results.writer_calibration:
        return {}
    comparisons = [entry.baseline for entry in results.entries if entry.baseline]
    compared = sum(not each.reason for each in comparisons)
    return {
        "compared": compared,
        "unlike": sum(each.standing is Standing.UNLIKE for each in comparisons),
        "chance_unlike": chance_of_any(results.writer_calibration.false_alarm_rate, compared),
        "not_compared": Counter(each.reason for each in comparisons).most_common(1)[0][0],
    }


def _note(entry: Entry) -> str:
    copied = ["mostly the same as another submission"] if entry.copied else []
    if not copied and entry.overlap and (words := shared_words(entry.overlap)):
        others = len(entry.overlap.matches) - 1
        copied = [f"shares {words:,} words with another text" + f", and passages with {others} more" * (others > 0)]
    if entry.result.reason:
        return " ".join([entry.result.reason, *entry.result.warnings, *(f"{note.capitalize()}." for note in copied)])
    return short_note(entry.result, *copied)
