"""Check that LUSR's requirements resolve for every desktop: `python -m deploy.check_platforms`. It needs uv."""

import os
import subprocess
import sys

from .install import BUILT_ONLY, ROOT
from .platforms import Computer

_TARGETS = [
    ("darwin", "x86_64-apple-darwin", (13, 0)),
    ("win32", "x86_64-pc-windows-msvc", ()),
    ("darwin", "aarch64-apple-darwin", (13, 0)),
    ("darwin", "aarch64-apple-darwin", (14, 0)),
    ("linux", "x86_64-manylinux_2_28", (2, 28)),
    ("linux", "aarch64-manylinux_2_28", (2, 28)),
]


def resolves(computer: Computer, target: str) -> bool:
    python, version = (".".join(map(str, numbers)) for numbers in (computer.python, computer.version))
    command = [sys.executable, "-m", "uv", "pip", "compile", str(ROOT / "pyproject.toml"), "-", "--no-annotate"]
    command += ["--python-platform", target, "--python-version", python, "--only-binary", BUILT_ONLY]
    command += ["--no-python-downloads", "--prerelease", "disallow"]
    torch = "" if computer.obstacle_to_torch else computer.torch
    command += ["--extra", "train"] if torch else []
    variables = {**os.environ, "MACOSX_DEPLOYMENT_TARGET": version} if computer.system == "darwin" else None
    done = subprocess.run(command, input=torch, capture_output=True, text=True, env=variables)
    chosen = [line for line in done.stdout.split() if line.startswith(("torch==", "onnxruntime=="))]
    print(f"{target} {version}, Python {python}: {done.stderr if done.returncode else ', '.join(chosen)}", flush=True)
    return not done.returncode


if __name__ == "__main__":
    computers = (
        (Computer(system, target.partition("-")[0].replace("aarch", "arm"), (), version), target)
        for system, target, version in _TARGETS
    )
    results = [resolves(each._replace(python=own), target) for each, target in computers for own in each.usable_pythons]
    sys.exit(not all(results))
