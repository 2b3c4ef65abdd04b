"""Ways for a write to go wrong, and what it leaves."""

import itertools
import multiprocessing
import os
import signal
from contextlib import contextmanager

import pytest


def contents(folder):
    """Hidden files too."""
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def is_killed(work, step, calls=("rename", "replace", "unlink", "rmdir")):
    """Run `work` in a process that is killed at that one of its `calls` to `os`, if it makes so many."""
    if not hasattr(os, "fork"):
        pytest.skip("needs fork")
    steps = itertools.count()

    def deadly(call):
        return lambda *given, **named: (
            os.kill(os.getpid(), signal.SIGKILL) if next(steps) == step else call(*given, **named)
        )

    def run():
        for name in calls:
            setattr(os, name, deadly(getattr(os, name)))
        work()

    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    process.join()
    assert process.exitcode in (0, -signal.SIGKILL)
    return process.exitcode != 0


@contextmanager
def room_for(size):
    """The system itself refuses to let any file grow past this size, as on a full disk. It says "File too large"."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
