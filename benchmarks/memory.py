"""A process's peak memory."""

import resource
import sys


def peak_bytes(usage: resource.struct_rusage) -> int:
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)  # bytes there, kibibytes on Linux
