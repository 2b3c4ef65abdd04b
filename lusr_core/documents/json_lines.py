"""JSON Lines: one object a line, with `text` and optionally `id` and `author`."""

import json
import re
from collections.abc import Iterator

from .columns import field_name, text_fields
from .document import Document
from .limits import check_table_size
from .records import record_document
from .tables import without_tags


def looks_like_json_lines(text: str) -> bool:
    return any(isinstance(_parse(line), dict) for line in text.lstrip().split("\n", 5)[:5])


def read_json_lines(
    text: str, name: str, text_column: str | None, author_column: str | None = None
) -> Iterator[Document]:
    for number, row in json_rows(text):
        if not isinstance(row, dict):
            yield Document(f"{name}:{number}", reason=f"Line {number} is not a valid JSON object.")
            continue
        record = {field_name(key): value for key, value in row.items()}
        fields = text_fields(record, text_column)
        text_field = fields[0] if len(fields) == 1 else field_name(text_column or "text")
        document = record_document(record, text_field, f"{name}:{number}", author_column and field_name(author_column))
        yield without_tags(document) if text_field == "message" else document


def json_rows(text: str) -> list[tuple[int, object]]:
    """Numbered values, None for a line that is no JSON. A file can also be one object, or one array of them."""
    check_table_size(text)
    whole = _parse(text)
    if isinstance(whole, list | dict):
        # Moodle wraps its rows in a second array.
        whole = whole[0] if isinstance(whole, list) and len(whole) == 1 and isinstance(whole[0], list) else whole
        return list(enumerate(whole if isinstance(whole, list) else [whole], start=1))
    # Not splitlines, which would also cut at separators inside a JSON string.
    return [(number, _parse(line)) for number, line in enumerate(re.split("\r\n?|\n", text), start=1) if line.strip()]


def _parse(text: str) -> object:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None
