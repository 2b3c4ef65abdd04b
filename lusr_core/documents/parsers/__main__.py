"""The parser's process: a file on standard input, its text or a reason as JSON on standard output."""

import json
import sys
from contextlib import suppress
from importlib import import_module

from ...errors import InputError
from ..limits import PARSER_MEMORY_BYTES, check_file_size

with suppress(ImportError, ValueError):  # Windows and macOS have no such limit
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (PARSER_MEMORY_BYTES, PARSER_MEMORY_BYTES))

try:
    texts = import_module(f"{__package__}.{sys.argv[1]}").parse(sys.stdin.buffer.read())
    check_file_size(sum(map(len, texts)))
    json.dump({"texts": texts}, sys.stdout)
except InputError as error:
    json.dump({"reason": str(error)}, sys.stdout)
