"""The drafts of a class's submissions."""

from dataclasses import replace

from lusr_core.classroom.check import ClassResults
from lusr_core.drafts.attempts import earlier_attempts

from ..widgets.case_drafts import Drafts
from ..widgets.workspace import Desk


def drafts_by_row(desk: Desk, named: ClassResults, hides_names: bool) -> dict[int, Drafts]:
    """By each entry's `number`, which is the same with and without names."""
    found = {}
    for entries in named.students.values():
        files = sorted(entries, key=lambda entry: entry.position)
        for index, entry in enumerate(files):
            earlier = earlier_attempts([each.document for each in files], index)
            found[entry.number] = Drafts.on_desk(desk, entry.examination, earlier, named.mask if hides_names else None)
    return found


def with_comparisons(results: ClassResults, drafts: dict[int, Drafts]) -> ClassResults:
    """For the reports: each row with the comparison that the tab has shown for it, if any."""
    entries = (
        replace(entry, examination=replace(entry.examination, drafts=drafts[entry.number].ready))
        for entry in results.entries
    )
    return replace(results, entries=tuple(entries))
