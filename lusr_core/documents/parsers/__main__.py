"""A parser's process. It answers each file on standard input with a line of JSON, until the input ends."""

import json
import os
import sys
from contextlib import suppress
from importlib import import_module

from ...errors import InputError
from ..limits import PARSER_MEMORY_BYTES, check_file_size
from ..reading import BLOCK_FIELDS

with suppress(ImportError, ValueError):  # Windows and macOS have no such limit
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (PARSER_MEMORY_BYTES, PARSER_MEMORY_BYTES))


def _reply(kind: str, data: bytes) -> dict[str, object]:
    try:
        reading = import_module(f"{__package__}.{kind}").read(data)
        check_file_size(sum(len(block.text) for name in BLOCK_FIELDS for block in getattr(reading, name)))
    except InputError as error:
        return {"reason": str(error)}
    blocks = {name: [(each.kind, each.text, each.page) for each in getattr(reading, name)] for name in BLOCK_FIELDS}
    return vars(reading) | blocks | {"facts": reading.facts and vars(reading.facts)}


# What a library prints must not get into a reply.
with os.fdopen(os.dup(1), "wb") as replies:
    os.dup2(2, 1)
    while request := sys.stdin.buffer.readline().decode():
        kind, size = request.split()
        replies.write(json.dumps(_reply(kind, sys.stdin.buffer.read(int(size)))).encode() + b"\n")
        replies.flush()
