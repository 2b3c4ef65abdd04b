"""Run a parser in a process of its own, so that a hang or a crash costs one row and not the server."""

import json
import os
import subprocess
import sys
from pathlib import Path

from ..errors import InputError
from . import limits

# -P keeps the working folder, which may hold students' .py files, off the import path.
_COMMAND = [sys.executable, "-P", "-m", f"{__package__}.parsers"]


def parse_apart(kind: str, data: bytes) -> list[str]:
    """The file's text; for a workbook, each sheet as CSV."""
    package_parent = str(Path(__file__).resolve().parents[2])
    search_path = os.pathsep.join(filter(None, [package_parent, os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"PYTHONPATH": search_path, "OPENBLAS_NUM_THREADS": "1"}
    try:
        process = subprocess.run(
            [*_COMMAND, kind], input=data, capture_output=True, env=environment, timeout=limits.PARSER_SECONDS
        )
    except subprocess.TimeoutExpired as error:
        raise InputError(f"Reading the file took more than {limits.PARSER_SECONDS} seconds. Save it again.") from error
    if process.returncode:
        raise InputError(f"The {kind} file is damaged, or too complex to read. Save it again, or as plain text.")
    reply = json.loads(process.stdout)
    if "reason" in reply:
        raise InputError(reply["reason"])
    return list(reply["texts"])
