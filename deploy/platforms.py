"""Which computers can run LUSR, and which torch each should get. Pythons too old for LUSR must get this far."""

from __future__ import annotations

import os
import platform
import shutil
import struct
import sys
from typing import NamedTuple

OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 14)
TORCH = os.environ.get("TORCH") or "torch==2.13.0"
"""The release that LUSR is tested on, unless another is asked for."""
CPU_INDEX = "https://download.pytorch.org/whl/cpu"

_OLDEST_MACOS, _MACOS_FOR_TORCH = 13, 14
_OLDEST_GLIBC = (2, 28)


class Computer(NamedTuple):
    system: str
    """As `sys.platform` gives it."""
    processor: str
    """The one that this Python was built for."""
    python: tuple[int, ...]
    version: tuple[int, ...] = ()
    """Of macOS, or of glibc on Linux."""
    bits: int = 64
    is_apple_silicon: bool = False
    has_nvidia: bool = False

    @classmethod
    def this(cls) -> Computer:
        library, version = platform.libc_ver()
        version = platform.mac_ver()[0] or (version if library == "glibc" else "")
        processor = platform.machine().lower()
        if sys.platform == "win32":  # `machine` names the hardware, even under emulation
            processor = "arm64" if "(ARM64)" in sys.version else "amd64"
        return cls(
            sys.platform,
            processor,
            tuple(sys.version_info[:2]),
            tuple(int(part) for part in version.split(".")[:2] if part.isdigit()),
            8 * struct.calcsize("P"),
            "ARM64" in platform.version(),
            shutil.which("nvidia-smi") is not None,
        )

    @property
    def is_older_mac(self) -> bool:
        return self.is_intel_mac or (self.system == "darwin" and self.version < (_MACOS_FOR_TORCH,))

    @property
    def is_intel_mac(self) -> bool:
        return self.system == "darwin" and self.processor != "arm64"

    @property
    def usable_pythons(self) -> list[tuple[int, ...]]:
        """The newest first. ONNX Runtime's last release for an older Mac stops at 3.13."""
        return [(3, minor) for minor in range(13 if self.is_older_mac else NEWEST_PYTHON[1], OLDEST_PYTHON[1] - 1, -1)]

    @property
    def obstacle(self) -> str | None:
        """Why nothing can be installed here, and what to do."""
        python = "Install Python {}.{} from python.org".format(*self.usable_pythons[0])
        if self.is_intel_mac and self.is_apple_silicon:
            return f"This Python is built for Intel Macs, and this Mac has an Apple chip. {python}."
        if self.system == "darwin" and self.version < (_OLDEST_MACOS,):
            return f"ONNX Runtime needs macOS {_OLDEST_MACOS} or later. Update macOS."
        if self.bits < 64 or (self.system, self.processor) == ("win32", "arm64"):
            return f"LUSR's packages are not offered for this build of Python. {python}, in its 64-bit form for x86-64."
        if self.system == "linux" and self.version < _OLDEST_GLIBC:
            return "ONNX Runtime needs glibc {}.{} or later, which this Linux lacks. Use Docker.".format(*_OLDEST_GLIBC)
        if self.python not in self.usable_pythons:
            cause = (
                "LUSR needs 3.11 or newer"
                if self.python < OLDEST_PYTHON
                else "torch or ONNX Runtime is not made for it"
            )
            return "This is Python {}.{}, and {}. {}, and run this again.".format(*self.python, cause, python)
        return None

    @property
    def obstacle_to_torch(self) -> str | None:
        return (
            "This needs torch, which is no longer made for Macs with an Intel processor." if self.is_intel_mac else None
        )

    @property
    def torch(self) -> str:
        """On an older Mac, pip takes the last release that was built for it."""
        return "torch>=2.8" if self.is_older_mac else TORCH

    @property
    def needs_cpu_index(self) -> bool:
        """On Linux, PyPI's torch brings 2.2 GB of CUDA."""
        return self.system == "linux" and not self.has_nvidia
