"""Run parsers in processes of their own, so that a hang or a crash costs one row and not the server."""

import atexit
import json
import os
import re
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..text.blocks import Block, BlockKind
from . import limits
from .document import Document
from .facts import FileFacts
from .reading import BLOCK_FIELDS, Reading

# -P keeps the working folder, which may hold students' .py files, off the import path.
_COMMAND = [sys.executable, "-P", "-m", f"{__package__}.parsers"]
# A worker is replaced once it has read this much, so that memory which a parser keeps cannot fail a later file.
_BYTES_A_WORKER = 20 * limits.MEGABYTE
_IDLE_WORKERS = 2


class _Worker:
    def __init__(self) -> None:
        package_parent = str(Path(__file__).resolve().parents[2])
        search_path = os.pathsep.join(filter(None, [package_parent, os.environ.get("PYTHONPATH")]))
        environment = os.environ | {"PYTHONPATH": search_path, "OPENBLAS_NUM_THREADS": "1"}
        self.process = subprocess.Popen(
            _COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment
        )
        self.bytes_read = 0

    def ask(self, kind: str, data: bytes) -> dict[str, Any]:
        requests, replies = self.process.stdin, self.process.stdout
        assert requests and replies
        line, timed_out = b"", threading.Event()

        def give_up() -> None:
            timed_out.set()
            self.process.kill()

        # Windows cannot wait on a pipe with a time limit. Ending the process ends the wait.
        deadline = threading.Timer(limits.PARSER_SECONDS, give_up)
        deadline.daemon = True
        deadline.start()
        try:
            with suppress(OSError):
                requests.writelines([f"{kind} {len(data)}\n".encode(), data])
                requests.flush()
                line = replies.readline()
        finally:
            deadline.cancel()
        if timed_out.is_set():
            raise InputError(f"Reading the file took more than {limits.PARSER_SECONDS} seconds. Save it again.")
        if not line.endswith(b"\n"):
            raise InputError(f"The {kind} file is damaged, or too complex to read. Save it again, or as plain text.")
        self.bytes_read += len(data) + len(line)
        return dict(json.loads(line))

    def stop(self) -> None:
        with suppress(OSError), self.process:
            self.process.kill()


_idle: list[_Worker] = []


def read_apart(kind: str, data: bytes) -> Reading:
    """What the parser named `kind` reads in `data`."""
    worker = _take_worker()
    try:
        reply = worker.ask(kind, data)
    except BaseException:
        worker.stop()
        raise
    if worker.bytes_read < _BYTES_A_WORKER and len(_idle) < _IDLE_WORKERS:
        _idle.append(worker)
    else:
        worker.stop()
    if "reason" in reply:
        raise InputError(reply["reason"])
    reply |= {name: [Block(BlockKind(kind), text, page) for kind, text, page in reply[name]] for name in BLOCK_FIELDS}
    reply["facts"] = reply["facts"] and FileFacts(**reply["facts"])
    return Reading(**reply)


def as_web_page(document: Document, typed: str) -> Document:
    """The document with the text that a web form's editor stored."""
    markup = typed if re.search("</p>|</div>|<br", typed) else typed.replace("\n", "<br>")
    try:
        read = read_apart("html", markup.encode(errors="replace")).as_document(document.id)
    except InputError as error:
        return replace(document, text="", reason=str(error))
    return replace(document, text=read.text, blocks=read.blocks, warnings=read.warnings)


@atexit.register
def stop_workers() -> None:
    with suppress(IndexError):
        while True:
            _idle.pop().stop()


def _take_worker() -> _Worker:
    """`pop` is atomic, so two threads never share one."""
    with suppress(IndexError):
        while (worker := _idle.pop()).process.poll() is not None:
            worker.stop()
        return worker
    return _Worker()


if hasattr(os, "register_at_fork"):  # a forked child must not talk to its parent's workers
    os.register_at_fork(after_in_child=_idle.clear)
