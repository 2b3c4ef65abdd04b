"""Rows as a job keeps them while it runs, and the JSON Lines, Parquet or NumPy file that they become."""

import base64
import json
from collections.abc import Generator, Iterable, Iterator
from dataclasses import fields, is_dataclass
from itertools import chain, islice
from pathlib import Path
from types import NoneType, UnionType
from typing import IO, Any, get_args, get_origin, get_type_hints

import numpy as np

from ..accounts.posts import Post
from ..datasets.rows import json_lines
from ..detect.results import Detection
from ..errors import InputError
from ..extras import require
from .tasks import Embedding

Row = dict[str, Any]

TABLE_SUFFIXES = (".jsonl", ".ndjson", ".parquet")
PARQUET_VERSION = 1

_VECTOR = np.dtype("<f4")
_ROW_GROUP_ROWS = 4096
_ROW_GROUP_BYTES = 2**24


def kept_row(result: Detection | Post | Embedding, index: int) -> Row:
    """A vector is packed, since digits would take five times the disk."""
    if not isinstance(result, Embedding):
        return result.to_dict()
    packed = base64.b64encode(result.vector.astype(_VECTOR).tobytes()).decode()
    about = {"id": result.id, "author": result.author, "reason": result.reason, "warnings": result.warnings}
    return about | {"row": index, "vector": packed}


def is_table(path: Path) -> bool:
    return path.suffix.lower() in TABLE_SUFFIXES


def opening(path: Path) -> bytes:
    """How a file in the format that the suffix names starts."""
    if path.suffix.lower() == ".parquet":
        require("pyarrow")  # now, and not once every row has been scored
        return b"PAR1"
    return rb'\{"id": ' if is_table(path) else b"\x93NUMPY"


def publish(lines: Iterable[bytes], count: int, suffix: str, file: IO[bytes]) -> None:
    """Write the kept rows in the format that the suffix names: NumPy's, if it names no other."""
    if suffix.lower() == ".parquet":
        _write_parquet(iter(lines), file)
    elif suffix.lower() in TABLE_SUFFIXES:
        file.writelines(json.dumps(_table_row(line)).encode() + b"\n" for line in lines)
    else:
        _write_array((_vector(json.loads(line)) for line in lines), count, file)


def read_rows(path: Path) -> Generator[Row, None, None]:
    """Those of a table that `publish` wrote."""
    if path.suffix.lower() != ".parquet":
        yield from (row for _, row in json_lines(path))
        return
    require("pyarrow")
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path) as file:
            if (file.schema_arrow.metadata or {}).get(b"format") == b"lusr-scores":
                yield from (row for batch in file.iter_batches(_ROW_GROUP_ROWS) for row in batch.to_pylist())
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"Cannot read {path} as Parquet: {error}") from error


def _vector(row: Row) -> np.ndarray:
    return np.frombuffer(base64.b64decode(row["vector"]), _VECTOR)


def _table_row(line: bytes) -> Row:
    row: Row = json.loads(line)
    return row | {"vector": None if row["reason"] else _vector(row).tolist()} if "vector" in row else row


def _write_array(vectors: Iterator[np.ndarray], count: int, file: IO[bytes]) -> None:
    first = next(vectors)
    header = {"descr": _VECTOR.str, "fortran_order": False, "shape": (count, len(first))}
    np.lib.format.write_array_header_1_0(file, header)
    file.writelines(vector.tobytes() for vector in chain([first], vectors))


def _write_parquet(lines: Iterator[bytes], file: IO[bytes]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    first = next(lines)
    if "vector" in (row := json.loads(first)):
        kinds = {"row": pa.int64(), "vector": pa.list_(pa.float32()), "warnings": pa.list_(pa.string())}
        name, columns = "lusr-vectors", [(key, kinds.get(key, pa.string())) for key in row]
    else:
        name, columns = "lusr-scores", [each for each in _arrow_type(Detection) if each.name in row]
    schema = pa.schema(columns, {"format": name, "format_version": str(PARQUET_VERSION)})
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        for group in _row_groups(chain([first], lines)):
            # A column has one type, and ids can be numbers or strings.
            writer.write_table(pa.Table.from_pylist([each | {"id": str(each["id"])} for each in group], schema))


def _row_groups(lines: Iterator[bytes]) -> Iterator[list[Row]]:
    while True:
        group, size = [], 0
        for line in islice(lines, _ROW_GROUP_ROWS):
            group.append(_table_row(line))
            if (size := size + len(line)) >= _ROW_GROUP_BYTES:
                break
        if not group:
            return
        yield group


def _arrow_type(hint: Any) -> Any:
    """From the result's own annotations. Inferred from the rows, a column that starts empty would have no type."""
    import pyarrow as pa

    if is_dataclass(hint):
        hints = get_type_hints(hint)
        return pa.struct([(each.name, _arrow_type(hints[each.name])) for each in fields(hint)])
    if get_origin(hint) is tuple:
        return pa.list_(_arrow_type(get_args(hint)[0]))
    if get_origin(hint) is UnionType:
        return _arrow_type(next(each for each in get_args(hint) if each is not NoneType))
    return {bool: pa.bool_(), int: pa.int64(), float: pa.float64()}.get(hint, pa.string())
