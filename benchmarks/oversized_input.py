"""Time the refusal of input past each limit, and report peak memory. Exits 1 past 5 seconds or 2 GB."""

import gzip
import io
import json
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pypdfium2
from memory import peak_bytes

from lusr_core.documents.limits import MAX_NESTING, MAX_PAGES, MAX_ROWS, MEGABYTE

MAX_SECONDS = 5.0
MAX_GIGABYTES = 2.0


def packed(members: Iterable[tuple[str, bytes]]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members:
            archive.writestr(name, content)
    return buffer.getvalue()


def nested(depth: int) -> bytes:
    return packed([("in.zip", nested(depth - 1))]) if depth else b"Words"


def long_pdf() -> bytes:
    document, buffer = pypdfium2.PdfDocument.new(), io.BytesIO()
    for _ in range(MAX_PAGES + 1):
        document.new_page(612, 792)
    document.save(buffer)
    return buffer.getvalue()


INPUTS: dict[str, Callable[[], bytes]] = {
    "large.txt": lambda: b"word " * 50 * MEGABYTE,
    "long.txt": lambda: b"word " * 39 * MEGABYTE,
    "bomb.gz": lambda: gzip.compress(bytes(100 * MEGABYTE), 1) * 20,
    "bomb.zip": lambda: packed((f"{number}.txt", bytes(100 * MEGABYTE)) for number in range(6)),
    "many.zip": lambda: packed((f"{number}.txt", b"") for number in range(200_000)),
    "deep.zip": lambda: nested(MAX_NESTING + 1),
    "bomb.docx": lambda: packed([("word/document.xml", b"<p/>" * 40 * MEGABYTE)]),
    "long.pdf": long_pdf,
    "rows.csv": lambda: b"text\n" + b"a\n" * 2 * MAX_ROWS,
    "lines.csv": lambda: b"text\n" + b"a\n" * 90 * MEGABYTE,
    "cells.json": lambda: b"[" + b"{}," * 60 * MEGABYTE + b"{}]",
}


def write(path: Path) -> None:
    path.write_bytes(INPUTS[path.name]())


def is_refused_in_time(path: Path) -> bool:
    start = time.perf_counter()
    command = [sys.executable, "-m", "lusr_core", "extract", str(path), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        printed = process.stdout.read() if process.stdout else b""
        usage = os.wait4(process.pid, 0)[2]
    seconds = time.perf_counter() - start
    # The peak is in bytes on macOS and in kibibytes on Linux.
    gigabytes = peak_bytes(usage) / 1e9
    reason = json.loads(printed.splitlines()[-1])["reason"] or ""
    print(f"{path.name:11} {seconds:4.1f} s {gigabytes:5.2f} GB  {reason}")
    return "more than" in reason and seconds < MAX_SECONDS and gigabytes < MAX_GIGABYTES


def main() -> int:
    passed = []
    # The files are made elsewhere, since a child's peak memory starts from its parent's.
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as maker:
        for path in (Path(folder) / name for name in INPUTS):
            maker.submit(write, path).result()
            passed.append(is_refused_in_time(path))
            path.unlink()
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
