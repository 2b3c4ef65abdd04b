"""How well the marked words of partly generated documents match the generated ones."""

import re
from collections.abc import Mapping, Sequence

from lusr_core.datasets.corpus import LabelledText
from lusr_core.datasets.rows import grouped
from lusr_core.detect.results import Detection, Verdict
from lusr_core.records.evaluation import Marking

from .drawn_texts import PartlyGenerated


def markings(kinds: Mapping[str, Sequence[tuple[LabelledText, Detection]]]) -> list[Marking]:
    found = []
    for kind, judged in kinds.items():
        for source, own in sorted(grouped(judged, lambda pair: pair[0].source).items()):
            words = [
                labels
                for row, result in own
                if isinstance(row, PartlyGenerated) and not result.reason
                for labels in zip(row.generated, _marked_words(result), strict=False)
            ]
            precision = _percent([is_generated for is_generated, is_marked in words if is_marked])
            recall = _percent([is_marked for is_generated, is_marked in words if is_generated])
            found.append(Marking(name=f"{source}, {kind}", precision=precision, recall=recall))
    return found


def _marked_words(result: Detection) -> list[bool]:
    return [
        result.verdict is Verdict.LIKELY_MACHINE or any(mark.start <= word.start() < mark.end for mark in result.marked)
        for word in re.finditer(r"\S+", result.text)
    ]


def _percent(hits: Sequence[bool]) -> float | None:
    return round(100 * sum(hits) / len(hits), 1) if hits else None
