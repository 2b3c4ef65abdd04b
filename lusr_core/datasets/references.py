"""Read texts of a known label, for calibration, from any input that LUSR takes."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal

from ..calibration.conformal import texts_needed
from ..documents import Document, read_documents
from ..errors import CalibrationError, InputError
from ..prepared import PreparedDocument
from .corpus import LabelledText
from .rows import grouped

_REASONS_SHOWN = 5


class Reference(LabelledText):
    id: str | int = ""

    @property
    def document(self) -> Document:
        return Document(self.id, self.own_text, self.author)


def read_references(
    paths: Iterable[Path],
    label: Literal["human", "machine"],
    text_column: str | None,
    warn: Callable[[str], None],
    prompt: str | None = None,
) -> list[Reference]:
    """A text's population is its `source` field, or else the path that it came under."""

    def documents() -> Iterator[tuple[str, Document]]:
        for path, population in _population_names(list(paths)):
            if str(path) != "-" and not path.exists():
                raise InputError(f"There is no file or folder at {path}.")
            for document in read_documents(path, text_column=text_column):
                yield population or label, document

    rows, skipped = usable_references(documents(), label, prompt)
    if skipped:
        warn("\n  ".join(skipped_notice(skipped, label)))
    return rows


def _population_names(paths: Sequence[Path]) -> Iterator[tuple[Path, str]]:
    """Each path with its bare name, or with as much of its end as tells it from the others of that name."""
    namesakes = grouped(paths, lambda path: path.name.partition(".")[0])
    for path in paths:
        name = path.name.partition(".")[0]
        if len(places := {Path(os.path.abspath(other)) for other in namesakes[name]}) > 1:
            name = Path(os.path.relpath(path, os.path.commonpath([place.parent for place in places]))).as_posix()
        yield path, name


def usable_references(
    documents: Iterable[tuple[str, Document]], label: Literal["human", "machine"], prompt: str | None = None
) -> tuple[list[Reference], list[str]]:
    """The distinct, scorable texts among pairs of a population and a document, and why each other one is not.

    Rows that carry the other label are passed over, and so is polished text.
    """
    other_label = "machine" if label == "human" else "human"
    rows: dict[str, Reference] = {}
    skipped = []
    for population, document in documents:
        fields = document.fields
        prefix = fields.get("human prefix chars")
        row = Reference(
            id=document.id,
            text=document.text.encode(errors="ignore").decode(),
            label=label,
            author=document.author,
            source=str(fields.get("source") or population),
            variant=str(fields.get("variant") or "original"),
            human_prefix_chars=prefix if isinstance(prefix, int) else None,
        )
        if str(fields.get("label")).strip().lower() == other_label or row.is_polished:
            continue
        read = PreparedDocument(document, prompt)
        if read.reason or read.own.text in rows:
            skipped.append(f"{document.id}: {read.reason or 'It repeats another text.'}")
        else:
            rows[read.own.text] = row
    return list(rows.values()), skipped


def skipped_notice(skipped: Sequence[str], label: str) -> list[str]:
    count, some = len(skipped), ", among them" * (len(skipped) > _REASONS_SHOWN)
    return [f"Left out {count} {label} text{'s' * (count > 1)}{some}:", *skipped[:_REASONS_SHOWN]] if count else []


def check_enough(humans: Sequence[Reference], rate: float) -> None:
    """Before any of them is scored."""
    if len(humans) < (needed := texts_needed(rate)):
        raise CalibrationError(
            f"This false-alarm rate needs at least {needed} usable human texts; got {len(humans)}. "
            "Add texts, or choose a higher rate."
        )
