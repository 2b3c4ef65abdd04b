"""Paraphrase a corpus into a JSON Lines file, batch by batch, so that an interrupted run can go on."""

import hashlib
import json
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field

from lusr_core.datasets.rows import json_lines
from lusr_core.documents import Document, read_documents
from lusr_core.errors import InputError
from lusr_core.jobs.job import append_lines, checksum_of_start
from lusr_core.storage import StoredModel
from lusr_core.storage.staging import explained
from lusr_core.text.normalise import normalise
from lusr_core.text.screening import EMPTY
from lusr_core.text.windows import opening

from .generation import Generated
from .paraphraser import Paraphraser
from .recipe import ParaphraseRecipe
from .screening import overlap, reason_to_drop, tidy

_CARRIED_FIELDS = ("source", "domain", "generator")


class ParaphraseProgress(StoredModel):
    model_config = ConfigDict(frozen=False)

    FORMAT = "lusr-paraphrase-progress"
    VERSION = 2
    WORKING_FILE = True

    recipe: ParaphraseRecipe
    texts: int = 0
    digest: str = ""
    """Of the texts done, to notice another input."""
    size: int = 0
    """Of the output in bytes."""
    checksum: int | None = None
    """Of those bytes. Version 1 has none."""
    pending: int = 0
    """How many more bytes a batch that was interrupted may have written."""
    kept: int = 0
    dropped: Counter[str] = Field(default_factory=Counter)


def read_originals(
    inputs: Iterable[str], recipe: ParaphraseRecipe, text_column: str | None, warn: Callable[[str], None]
) -> Iterator[Document]:
    """The texts to paraphrase: human ones for pairs, machine ones for attacks, and any without a label."""
    for document in (document for given in inputs for document in _documents(given, text_column)):
        if document.fields.get("label") == ("human" if recipe.attack else "machine"):
            continue
        text = opening(normalise(document.text), recipe.max_words)
        if document.reason or not text:
            warn(f"Left out {document.id}: {document.reason or EMPTY}")
        else:
            yield replace(document, text=text)


def paraphrase_corpus(
    originals: Iterable[Document], recipe: ParaphraseRecipe, out: Path, device: str | None = None
) -> ParaphraseProgress:
    record = out.with_name(out.name + ".progress")
    ParaphraseProgress.output(record).check()
    remaining = iter(originals)
    progress = _resume(remaining, recipe, out, record)
    batch = list(islice(remaining, recipe.batch_size))  # read first: the model may take an hour to download
    if not batch:
        if not progress.texts:
            raise InputError(f"The input has no {'machine' if recipe.attack else 'human'} texts to paraphrase.")
        return progress
    paraphraser = Paraphraser(recipe, device)
    progress.save(record)
    with explained(out), out.open("ab") as file:
        file.truncate(progress.size)
        progress.checksum = checksum_of_start(out, progress.size)
        while batch:
            answers = paraphraser.paraphrase(
                [document.text for document in batch], seed=(recipe.seed << 32) + progress.texts
            )
            dropped: Counter[str] = Counter()
            rows = [row for answered in zip(batch, answers, strict=True) for row in _rows(*answered, recipe, dropped)]
            lines = "".join(json.dumps(row) + "\n" for row in rows).encode()
            progress.model_copy(update={"pending": len(lines)}).save(record)
            append_lines(file, lines)
            progress.size, progress.pending = progress.size + len(lines), 0
            progress.checksum = zlib.crc32(lines, progress.checksum)
            progress.dropped.update(dropped)
            progress.texts += len(batch)
            progress.kept += len(rows)
            progress.digest = _digest(batch, progress.digest)
            progress.save(record)
            batch = list(islice(remaining, recipe.batch_size))
    return progress


def _resume(remaining: Iterator[Document], recipe: ParaphraseRecipe, out: Path, record: Path) -> ParaphraseProgress:
    """The progress so far, with `remaining` moved past the texts that are done."""
    if not out.exists():
        return ParaphraseProgress(recipe=recipe)
    if not record.is_file():
        raise InputError(f"{out} exists, and is no run of `lusr paraphrase`. Choose another --out.")
    progress = ParaphraseProgress.load(record)
    if progress.recipe != recipe or _digest(islice(remaining, progress.texts)) != progress.digest:
        raise InputError(f"{out} was made with other settings or texts. Choose another --out.")
    if _is_changed(out, progress):
        raise InputError(f"{out} has been changed since LUSR wrote it. Choose another --out.")
    return progress


def _is_changed(out: Path, progress: ParaphraseProgress) -> bool:
    """Going on cuts the file back to its recorded size, which must cost no row that someone added."""
    if progress.checksum is None:
        return out.stat().st_size < progress.size
    with out.open("rb") as file:
        file.seek(progress.size + progress.pending)
        return file.readline().endswith(b"\n") or checksum_of_start(out, progress.size) != progress.checksum


def _rows(
    original: Document, answers: list[Generated], recipe: ParaphraseRecipe, dropped: Counter[str]
) -> Iterator[dict[str, Any]]:
    shared = {name: original.fields[name] for name in _CARRIED_FIELDS if original.fields.get(name)} | {
        "author": original.author,
        "group": original.fields.get("group") or original.id,
        "paraphraser": recipe.model,
    }
    kept: list[str] = []
    for answer in answers:
        text = tidy(answer.text, original.text)
        reason = "repeat" if text in kept else reason_to_drop(original.text, text)
        if reason or not answer.finished:
            dropped[reason or "cut off"] += 1
            continue
        kept.append(text)
        if recipe.attack:
            own: dict[str, Any] = {"text": text, "label": "machine", "variant": "paraphrased"}
        else:
            own = {"text": original.text, "paraphrase": text, "overlap": round(overlap(original.text, text), 2)}
        yield {"id": f"{original.id}-{len(kept)}"} | own | shared


def _documents(given: str, text_column: str | None) -> Iterator[Document]:
    """A corpus file is streamed, since it may be far past the size limit for documents."""
    if not given.endswith((".jsonl", ".jsonl.gz")):
        yield from read_documents(given, text_column=text_column)
        return
    column = text_column or "text"
    for number, fields in json_lines(Path(given)):
        name, text = fields.get("id", f"{Path(given).name}:{number}"), fields.get(column)
        if isinstance(text, str):
            yield Document(name, text, fields.get("author"), fields=fields)
        else:
            yield Document(name, reason=f"It has no text in the field '{column}'.")


def _digest(documents: Iterable[Document], digest: str = "") -> str:
    for document in documents:
        digest = hashlib.sha256((digest + document.text).encode()).hexdigest()
    return digest
