"""The drafts of the open document: where they are held, and the panel that adds them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self

import gradio as gr

from lusr_core.classroom.anonymity import Label, anonymous
from lusr_core.classroom.masking import NameMask
from lusr_core.detect.calibration import Calibration
from lusr_core.documents import Document
from lusr_core.drafts.results import DraftComparison
from lusr_core.errors import InputError
from lusr_core.examination import Examination
from lusr_core.examine import Examiner
from lusr_core.progress import Listener
from lusr_core.text.own_words import Borrowed

from ..serving.work import Values
from .inputs import read_uploads
from .workspace import Desk

_MOST_EARLIER = 10


@dataclass(frozen=True)
class Drafts:
    final: Examination
    """With its names, so that hiding them moves no score."""
    read: Callable[[], Sequence[Document]]
    """The drafts that were added to it."""
    write: Callable[[Sequence[Document]], object]
    earlier: Sequence[Document] = ()
    """The student's earlier submissions."""
    mask: NameMask | None = None
    """While names are hidden."""
    made: dict[object, DraftComparison] = field(default_factory=dict)
    """Comparisons, by all that they depend on."""

    @classmethod
    def on_desk(
        cls, desk: Desk, final: Examination, earlier: Sequence[Document] = (), mask: NameMask | None = None
    ) -> Self:
        """For a document outside a course."""
        document = final.document.document
        read, write = partial(desk.drafts_of, document), partial(desk.hold_drafts, document)
        return cls(final, read, write, earlier, mask, desk.comparisons)

    @property
    def exist(self) -> bool:
        document = self.final.document.document
        return not document.reason and bool(document.before_changes or self.earlier or self.read())

    @property
    def ready(self) -> DraftComparison | None:
        """The comparison with the drafts that it has now, if that has been made."""
        found = self.made.get(self._key(self.read()))
        return anonymous(found, self.mask, Label(None, "")) if found and self.mask else found

    def compare(self, examiner: Examiner, calibration: Calibration | None, added: Sequence[Document]) -> None:
        """At the verdict's own rate, and without the prompt and the template that the verdict left out."""
        result = self.final.detection
        assert result
        given = (span.text for span in result.left_out if span.reason in (Borrowed.PROMPT, Borrowed.REPEATED))
        found = examiner.examine_drafts(
            self._versions(added),
            prompt="\n\n".join(given) or None,
            false_alarm_rate=result.false_alarm_rate,
            calibration=calibration,
        )
        assert found.drafts
        self.made[self._key(added)] = found.drafts

    def _versions(self, added: Sequence[Document]) -> list[Document]:
        return [*added, *self.earlier[-_MOST_EARLIER:], self.final.document.document]

    def _key(self, added: Sequence[Document]) -> object:
        result = self.final.detection
        versions = ((each.id, each.text, each.before_changes) for each in self._versions(added))
        return result and (result.score, result.threshold, *versions)


class DraftsPanel:
    def __init__(self) -> None:
        with gr.Accordion("Compare with a draft", open=False, visible=False, elem_classes="add-drafts") as self._fold:
            self.files = gr.File(label="Drafts, oldest first", file_count="multiple", allow_reordering=True, height=150)
            self.pasted = gr.Textbox(label="Or paste a draft", lines=3, max_lines=8)
            with gr.Row():
                self.start = gr.Button("Compare", variant="primary", size="md")
                self.cancel = gr.Button("Cancel", variant="stop", size="md", visible=False)
                self.remove = gr.Button("Remove the added drafts", size="md", visible=False)
        self.inputs = {self.files, self.pasted}
        self.outputs = [self._fold, self.files, self.pasted, self.remove]

    def read(self, values: Values, on_file: Listener) -> list[Document]:
        pasted = [Document("Pasted draft", values[self.pasted])] if (values[self.pasted] or "").strip() else []
        documents = read_uploads(values[self.files], on_file=on_file)
        if len(documents) > len(values[self.files] or ()):
            raise InputError("A zip or a table holds several texts. Add each draft as a file of its own.")
        return [*documents, *pasted]

    def shown(self, drafts: Drafts | None, empties: bool) -> dict[Any, Any]:
        """The boxes would show names, so no draft is taken while those are hidden."""
        is_offered = bool(drafts and not drafts.mask and not drafts.final.document.document.reason)
        return ({self.files: None, self.pasted: ""} if empties else {}) | {
            self._fold: gr.update(visible=is_offered),
            self.remove: gr.update(visible=bool(drafts and drafts.read())),
        }
