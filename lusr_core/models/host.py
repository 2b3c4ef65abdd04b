"""What this computer offers, found out without importing torch, which takes seconds."""

import ctypes
import os
import platform
import sys
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

_INTEGER_FLAGS = {"avx2", "avx512bw", "avx_vnni", "avx512_vnni", "amx_int8", "asimddp", "i8mm"}
# Past this, the one thread that prepares the texts cannot keep the others busy.
_MAX_THREADS = 32


@cache
def cpu_flags() -> frozenset[str]:
    try:
        return frozenset(Path("/proc/cpuinfo").read_text().split())
    except OSError:
        return frozenset()


def cpu_kind() -> str:
    """Differs between CPUs that multiply integers differently, since a cache can move between them in an image."""
    return " ".join([platform.machine(), *sorted(cpu_flags() & _INTEGER_FLAGS)])


def thread_count() -> int:
    """As torch does, this follows OMP_NUM_THREADS, which schedulers such as Ray set."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    if limit.isdecimal() and int(limit):
        return int(limit)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MAX_THREADS)


def has_cuda() -> bool:
    if not find_spec("torch"):
        return False
    if "torch" not in sys.modules and (version("torch").endswith("+cpu") or not _has_gpu_driver()):
        return False
    import torch

    return torch.cuda.is_available()


def _has_gpu_driver() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return Path("/dev/kfd").exists()  # AMD's driver, which torch also calls CUDA
    return True
