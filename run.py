"""Install LUSR into .venv and use it, on Windows, macOS or Linux. It needs nothing but Python.

python run.py [OPTION...]         start the app, with any options of `lusr serve`
python run.py lusr COMMAND ...    run any other command
python run.py test [ARGUMENT...]  run the tests, with any arguments of pytest
python run.py lint                run ruff, mypy and import-linter
python run.py install [EXTRA]     only install, with train, parquet, ray or dev
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from deploy.install import ROOT, InstallError, install

# For the tests. The first has no windows of its own to draw, and opens a page in two thirds of the time.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
# A command ends with one of these when it needs that extra.
_EXTRAS = {3: "train", 4: "parquet", 5: "ray"}
_LINTERS = (["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], ["lint-imports"])


def status_of(command: Sequence[object], folder: Path | None = ROOT, **variables: str) -> int:
    with subprocess.Popen(list(map(str, command)), cwd=folder, env={**os.environ, **variables}) as process:
        try:
            return process.wait()
        except KeyboardInterrupt:  # the command got it too, and the app deletes its uploads before it ends
            return process.wait()


def call(command: Sequence[object], **variables: str) -> None:
    """Ends this program if the command fails."""
    if status := status_of(command, ROOT, **variables):
        sys.exit(status)


def call_lusr(command: Sequence[object]) -> None:
    """In the user's folder. An extra that it turns out to need is installed, and it runs again."""
    tried = set()
    while (status := status_of(command, folder=None)) in _EXTRAS and status not in tried:
        tried.add(status)
        install(_EXTRAS[status])
    sys.exit(status)


def install_browser(programs: Path) -> None:
    if any(map(shutil.which, BROWSERS)):
        return
    as_debian_root = Path("/etc/debian_version").exists() and os.access("/etc", os.W_OK)
    if not as_debian_root or subprocess.call(f"apt-get update && apt-get install -y {BROWSERS[0]}", shell=True):
        call([programs / "playwright", "install", "chromium"])


def main(arguments: list[str]) -> None:
    task, rest = (arguments[0], arguments[1:]) if arguments and not arguments[0].startswith("-") else ("", arguments)
    if task not in ("", "lusr", "test", "lint", "install", "browser") or arguments[:1] in (["-h"], ["--help"]):
        sys.exit(__doc__)
    extra = "dev" if task in ("test", "lint", "browser") else rest[0] if task == "install" and rest else None
    if extra not in (None, "dev", *_EXTRAS.values()):
        sys.exit(__doc__)
    programs = install(extra)
    lusr = [programs / "python", "-m", "lusr_core"]
    if not task:
        call_lusr([*lusr, "serve", "--open", *rest])
    elif task == "lusr":
        call_lusr([*lusr, *rest])
    elif task == "lint":
        for name, *options in _LINTERS:
            call([programs / name, *options])
    elif task in ("test", "browser"):
        install_browser(programs)
    if task == "test":
        # These download the backbones first, with progress.
        for command in ("score", "changes"):
            call([*lusr, command, "assets/examples/essay.txt"])
        workers = ["--numprocesses", os.environ.get("WORKERS", "2"), "--dist", "loadgroup"]
        call([programs / "python", "-m", "pytest", *workers, *rest], OMP_NUM_THREADS="1", PYTHONUTF8="1")


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except InstallError as error:
        sys.exit(f"LUSR could not be installed. {error}")
