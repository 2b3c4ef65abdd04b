"""Make .venv and install LUSR's packages into it, once. A failure is explained by its real cause."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from .platforms import CPU_INDEX, Computer

ROOT = Path(__file__).resolve().parents[1]

# Building these takes a compiler, so pip must choose a release that is built for this computer.
BUILT_ONLY = "torch,onnx,onnxruntime,numba,llvmlite,numpy,scipy,pyarrow,scikit-learn,tokenizers,sentencex,ml-dtypes"

_CAUSES = {
    r"No space left|not enough space": "The disk is full. Free about 2 GB, or 4 GB to train, and run this again.",
    r"enable-long-paths|filename or extension is too long": (
        "A path is too long for Windows. Move this folder nearer the top of the drive, to C:\\lusr for example."
    ),
    r"CERTIFICATE_VERIFY_FAILED": "The network's certificate is not trusted. Ask its owner for a file for PIP_CERT.",
    r"Connect\w*Error|ProxyError|timed out": "The package index cannot be reached. The first run needs a network.",
    r"No matching distribution|ResolutionImpossible": (
        "A package has no release for this system and this version of Python. pip names it above."
    ),
}


class InstallError(Exception):
    pass


def install(extra: str | None = None, root: Path = ROOT) -> Path:
    """With any `extra` of pyproject.toml. Returns the folder of the environment's programs."""
    environment = root / ".venv"
    programs = environment / ("Scripts" if os.name == "nt" else "bin")
    # An environment works only at the path where it was made.
    wanted = hashlib.sha256((root / "pyproject.toml").read_bytes() + os.fsencode(root)).hexdigest()
    marks = [environment / "installed", *([environment / f"installed-{extra}"] if extra else [])]
    python = shutil.which("python", path=str(programs))
    if python and all(mark.is_file() and mark.read_text() == wanted for mark in marks):
        return programs
    computer = Computer.this()
    if computer.python not in computer.usable_pythons and (other := _other_python(computer)):
        sys.exit(subprocess.call([*other, *sys.argv]))
    needs_torch = extra in ("train", "dev")
    if obstacle := computer.obstacle or (needs_torch and computer.obstacle_to_torch):
        raise InstallError(obstacle)
    print("Installing LUSR's packages. This takes a few minutes, and happens once.", file=sys.stderr)
    if not (python and shutil.which("pip", path=str(programs))):
        _make_environment(environment)
    pip = [str(programs / "python"), "-m", "pip", "install", "--only-binary", BUILT_ONLY]
    cpu_build = [*pip, "--no-deps", "--retries", "1", "--timeout", "15", "--index-url", CPU_INDEX, computer.torch]
    if needs_torch and computer.needs_cpu_index and subprocess.call(cpu_build):
        print("torch's CPU build cannot be fetched, so PyPI's larger one is used.", file=sys.stderr)
    _pip([*pip, *[computer.torch] * needs_torch, "--editable", f".[{extra}]" if extra else "."], root)
    for mark in marks:
        mark.write_text(wanted)
    return programs


def explain(output: str) -> str:
    """pip ends with "No matching distribution" when it has no network too, so the order of the causes matters."""
    return next((cause for sign, cause in _CAUSES.items() if re.search(sign, output)), "pip gives the cause above.")


def _make_environment(environment: Path) -> None:
    if subprocess.call([sys.executable, "-m", "venv", str(environment)]):
        raise InstallError(
            f"Python could not make {environment}. The folder must be writable, and on Debian or Ubuntu "
            "the package python3-venv must be installed."
        )


def _pip(command: list[str], root: Path) -> None:
    """Progress goes straight to the terminal. Errors are shown and kept."""
    lines = []
    with subprocess.Popen(command, cwd=root, stderr=subprocess.PIPE, text=True, errors="replace") as process:
        for line in process.stderr or ():
            lines.append(line)
            sys.stderr.write(line)
    if process.returncode:
        raise InstallError(explain("".join(lines)))


def _other_python(computer: Computer) -> list[str] | None:
    for _, minor in computer.usable_pythons:
        for command in ([f"python3.{minor}"], ["py", f"-3.{minor}"]):
            if shutil.which(command[0]) and not subprocess.run([*command, "-V"], capture_output=True).returncode:
                return command
    return None
