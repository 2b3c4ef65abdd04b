"""What a request may hold, as JSON or as a form with files."""

import json
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, TypeVar

from fastapi import HTTPException, Request
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import from_json
from starlette.datastructures import FormData, UploadFile
from starlette.formparsers import MultiPartException

from ..documents import Document, limits
from ..documents.document import as_documents
from ..documents.json_lines import read_json_lines
from ..documents.reader import read_file
from ..errors import InputError, TooLargeError
from ..progress import pause
from ..storage import describe_invalid

JSON, FORM = "application/json", "multipart/form-data"
_LISTS = ("texts", "known", "authors", "reference")

Rate = Annotated[float, Field(gt=0, le=0.5, allow_inf_nan=False)]
FromJson = BeforeValidator(lambda given: from_json(given) if isinstance(given, str) else given)
Cell = str | int | float | bool | None
Support = Annotated[
    dict[str, Annotated[list[str], Field(min_length=1)]],
    Field(min_length=1, description="Known texts, by the name of their set. In a form, give this as JSON."),
    FromJson,
]


class Batch(BaseModel):
    model_config = ConfigDict(extra="forbid")

    texts: list[str] = Field(default=[], max_length=limits.MAX_FILES, description="Their ids count from 1.")
    text_column: str | None = Field(None, description="For a table among the files: the column that holds the text.")
    author_column: str | None = Field(None, description="For a table among the files: the column of writers.")

    def documents(self) -> list[Document]:
        return list(as_documents(self.texts))


class ScoreRequest(Batch):
    false_alarm_rate: Rate | None = Field(None, description="The share of human texts that may be flagged.")
    prompt: str | None = Field(None, description="The assignment's prompt. Words copied from it are left out.")


class MatchRequest(Batch):
    support: Support


class ChangesRequest(Batch):
    false_alarm_rate: Rate | None = Field(None, description="The share of one-author texts that may get a boundary.")


class ExamineRequest(ScoreRequest):
    support: Support | None = None
    known: list[str] | None = Field(None, description="One writer's earlier work, to compare every text with.")


class CorpusRequest(Batch):
    authors: list[str] = Field(default=[], description="The account of each of `texts`.")
    rows: Annotated[list[dict[str, Cell]], FromJson] = Field(
        default=[], description="In place of `texts`: objects with `text`, `author` and any other columns."
    )
    reference: list[str] = Field(default=[], description="Texts of the same kind that are known to be human.")

    def documents(self) -> list[Document]:
        if self.authors and len(self.authors) != len(self.texts):
            raise InputError(f"`texts` has {len(self.texts)} texts, but `authors` has {len(self.authors)} names.")
        named = [replace(each, author=author) for each, author in zip(super().documents(), self.authors, strict=False)]
        rows = read_json_lines(json.dumps(self.rows), "rows", self.text_column, self.author_column)
        return [*(named or super().documents()), *rows]


class AccountsRequest(CorpusRequest):
    false_alarm_rate: Rate | None = Field(None, description="The share of human accounts that may be flagged.")
    false_discovery_rate: Rate | None = Field(None, description="The share of the flags that may be wrong.")
    date_column: str | None = Field(None, description="Orders each account's texts.")


class ShareRequest(CorpusRequest):
    by: str | None = Field(None, description="A column: one row for each of its values, or each month of a date.")


SomeBatch = TypeVar("SomeBatch", bound=Batch)


def described(kind: type[Batch]) -> dict[str, Any]:
    """For OpenAPI. FastAPI would describe one kind of body for each route, and read it before the password."""
    schema = kind.model_json_schema()
    files = {"type": "array", "items": {"type": "string", "format": "binary"}, "description": "Documents or zips."}
    form = schema | {"properties": {"files": files} | schema["properties"]}
    example = {
        name: {"Ann": ["Put a text that Ann wrote here, of at least ten words."]} for name in schema.get("required", [])
    }
    as_json = {"schema": schema, "example": {"texts": ["The text to check."]} | example}
    return {"requestBody": {"required": True, "content": {JSON: as_json, FORM: {"schema": form}}}}


async def read_request(request: Request, kind: type[SomeBatch]) -> tuple[SomeBatch, list[UploadFile]]:
    content_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    try:
        if content_type == JSON:
            return kind.model_validate_json(await request.body(), strict=True), []
        if content_type == FORM:
            return _read_form(await request.form(max_files=limits.MAX_FILES), kind)
    except ValidationError as error:
        raise InputError(f"The request is not valid: {describe_invalid(error)}.") from error
    except (MultiPartException, ValueError) as error:
        raise HTTPException(400, f"The form cannot be read: {error}") from error
    raise HTTPException(415, f"Send the header Content-Type: {JSON}, or {FORM} for files.")


def _read_form(form: FormData, kind: type[SomeBatch]) -> tuple[SomeBatch, list[UploadFile]]:
    files = [each for each in form.getlist("files") if isinstance(each, UploadFile)]
    if len(files) < len([each for each in form.getlist("files") if each != ""]):
        raise HTTPException(422, "`files` must hold files. With curl, put @ before each path.")
    # A browser sends the fields that were left empty too.
    given = {name: [each for each in form.getlist(name) if each != ""] for name in form if name != "files"}
    fields = {name: values if name in _LISTS else values[-1] for name, values in given.items() if values}
    return kind.model_validate(fields), files


def documents_of(batch: Batch, files: list[UploadFile]) -> list[Document]:
    """The texts, and then the files' documents. One that cannot be read has a reason."""
    documents = batch.documents()
    if not documents and not files:
        raise InputError("Give at least one text in `texts`, or one file in `files`.")
    characters = len(batch.model_dump_json())
    with tempfile.TemporaryDirectory(prefix="lusr-") as scratch:
        for upload in files:
            pause()
            with (path := Path(scratch) / "upload").open("wb") as copy:
                shutil.copyfileobj(upload.file, copy)
            columns = {"text_column": batch.text_column, "author_column": batch.author_column}
            read = read_file(path, upload.filename or "file", **columns)
            documents += read
            if (characters := characters + sum(len(each.text) for each in read)) > limits.MAX_APP_CHARACTERS:
                break
    if characters > limits.MAX_APP_CHARACTERS:
        raise TooLargeError(f"The texts have more than {limits.MAX_APP_CHARACTERS:,} characters. Send fewer.")
    return documents
