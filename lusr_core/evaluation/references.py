"""Read texts of a known label, for calibration, from any input that LUSR takes."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Literal

from ..detectors.intake import screen
from ..documents import read_documents
from ..errors import InputError
from ..text.screening import MIN_WORDS
from .corpus import LabelledText

_REASONS_SHOWN = 5


def read_references(
    paths: Iterable[Path], label: Literal["human", "machine"], text_column: str | None, warn: Callable[[str], None]
) -> list[LabelledText]:
    """Distinct, scorable texts. Rows that carry the other label are passed over, and so is polished text.

    A text's population is its `source` field, or else the path that it came under.
    """
    other_label = "machine" if label == "human" else "human"
    rows: dict[str, LabelledText] = {}
    skipped = []
    for path in paths:
        if str(path) != "-" and not path.exists():
            raise InputError(f"There is no file or folder at {path}.")
        for document in read_documents(path, text_column=text_column):
            fields = document.fields
            prefix = fields.get("human prefix chars")
            row = LabelledText(
                text=document.text.encode(errors="ignore").decode(),
                label=label,
                source=str(fields.get("source") or path.name.partition(".")[0] or label),
                variant=str(fields.get("variant") or "original"),
                human_prefix_chars=prefix if isinstance(prefix, int) else None,
            )
            if str(fields.get("label")).strip().lower() == other_label or row.is_polished:
                continue
            screened = screen(document, MIN_WORDS)
            if screened.reason or screened.text in rows:
                skipped.append(f"{document.id}: {screened.reason or 'It repeats another text.'}")
            else:
                rows[screened.text] = row
    if skipped:
        warn("\n  ".join([f"Left out {len(skipped)} {label} texts, among them:", *skipped[:_REASONS_SHOWN]]))
    return list(rows.values())
