"""Versioned JSON files, the envelope of everything that LUSR stores."""

import json
from pathlib import Path
from typing import ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from ..errors import InputError, LusrError
from .outputs import OutputFile
from .staging import explained


def describe_invalid(error: ValidationError) -> str:
    """Pydantic's findings on one line, each with the field that it concerns."""
    findings = []
    for finding in error.errors()[:5]:
        field = ".".join(map(str, finding["loc"]))
        message = finding["msg"].removeprefix("Value error, ")
        findings.append(f"{field}: {message}" if field else message)
    return "; ".join(findings)


def write_atomically(path: Path, text: str) -> None:
    """For a run's own working files, which an interruption must leave whole. A result is an `OutputFile`."""
    partial = path.with_name(path.name + ".partial")
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_text(text, encoding="utf-8")
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


class StoredModel(BaseModel):
    """A record saved with its format's name and version."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    FORMAT: ClassVar[str]
    VERSION: ClassVar[int] = 1
    """Every earlier version opens too: a new field's default must mean what its absence did."""
    ERROR: ClassVar[type[LusrError]] = InputError
    COMPACT: ClassVar[bool] = False
    """For a record of many numbers, which indenting would nearly double."""
    WORKING_FILE: ClassVar[bool] = False
    """For a record that LUSR keeps for itself, such as a run's progress. It is saved without any check."""

    @classmethod
    def output(cls, path: str | Path) -> OutputFile:
        """The place at `path` for a record of this format, which can be checked before the record is made."""
        return OutputFile(Path(path), rb'\s*\{\s*"format":\s*"%b"' % cls.FORMAT.encode())

    def save(self, path: str | Path) -> None:
        """Write the record to `path` as JSON. It replaces only an unchanged record of the same format."""
        envelope = {"format": self.FORMAT, "format_version": self.VERSION}
        content = envelope | self.model_dump(mode="json")
        text = json.dumps(content, separators=(",", ":")) if self.COMPACT else json.dumps(content, indent=1)
        if self.WORKING_FILE:
            write_atomically(Path(path), text + "\n")
        else:
            self.output(path).write_text(text + "\n")

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read the record at `path`. A missing, damaged or later file raises a `LusrError` that says so."""
        try:
            content = json.loads(Path(path).read_bytes())
        except OSError as error:
            raise cls.ERROR(f"Cannot read {path}: {error.strerror}.") from error
        except (ValueError, RecursionError) as error:
            raise cls.ERROR(f"{path} is not valid JSON, so it is no {cls.FORMAT} file.") from error
        if not isinstance(content, dict) or content.pop("format", None) != cls.FORMAT:
            raise cls.ERROR(f"{path} is not a {cls.FORMAT} file.")
        version = content.pop("format_version", None)
        if version not in range(1, cls.VERSION + 1):
            raise cls.ERROR(f"{path} has format version {version}; this LUSR reads {cls.VERSION}. Upgrade LUSR.")
        try:
            return cls.model_validate(content)
        except ValidationError as error:
            raise cls.ERROR(f"{path} is damaged: {describe_invalid(error)}.") from error
