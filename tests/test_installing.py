import subprocess
import sys

import pytest

import run
from deploy import install
from deploy.platforms import CPU_INDEX, Computer
from lusr_core.extras import MissingExtraError

LINUX = Computer("linux", "x86_64", (3, 12), (2, 36))
MAC = Computer("darwin", "arm64", (3, 14), (15, 1), is_apple_silicon=True)
WINDOWS = Computer("win32", "amd64", (3, 11))


@pytest.mark.parametrize(
    ("computer", "cause"),
    [
        (LINUX._replace(python=(3, 15)), "This is Python 3.15, and torch or ONNX Runtime is not made for it"),
        (LINUX._replace(python=(3, 9)), "LUSR needs 3.11"),
        (LINUX._replace(version=()), "glibc 2.28"),
        (MAC._replace(processor="x86_64"), "this Mac has an Apple chip"),
        (MAC._replace(version=(12, 7)), "macOS 13 or later"),
        (MAC._replace(version=(13, 6)), "Install Python 3.13"),
        (WINDOWS._replace(bits=32), "64-bit"),
        (WINDOWS._replace(processor="arm64"), "x86-64"),
    ],
)
def test_a_computer_that_cannot_work_is_told_why(computer, cause):
    assert cause in computer.obstacle


def test_an_intel_mac_can_run_all_but_torch():
    intel = MAC._replace(processor="x86_64", is_apple_silicon=False, python=(3, 13))
    assert (intel.obstacle, MAC.obstacle_to_torch) == (None, None)
    assert "Intel processor" in intel.obstacle_to_torch


def test_each_desktop_gets_the_torch_that_can_work():
    older_mac = MAC._replace(version=(13, 6), python=(3, 13))
    found = [(each.obstacle, each.torch, each.needs_cpu_index) for each in (LINUX, MAC, older_mac, WINDOWS)]
    pin = "torch==2.13.0"
    assert found == [(None, pin, True), (None, pin, False), (None, "torch>=2.8", False), (None, pin, False)]
    assert not LINUX._replace(has_nvidia=True).needs_cpu_index


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("Retrying after NewConnectionError\nERROR: No matching distribution found for torch", "needs a network"),
        ("ERROR: No matching distribution found for onnxruntime", "no release for this system"),
        ("OSError: [Errno 28] No space left on device", "disk is full"),
        ("something new", "pip gives the cause"),
    ],
)
def test_a_failed_install_names_its_real_cause(output, cause):
    assert cause in install.explain(output)


def test_pypi_stands_in_for_the_cpu_index_and_a_second_start_installs_nothing(tmp_path, monkeypatch, capsys):
    (tmp_path / "pyproject.toml").write_text("first")
    (tmp_path / ".venv").mkdir()
    calls = []
    monkeypatch.setattr(Computer, "this", lambda: LINUX)
    monkeypatch.setattr(install.shutil, "which", lambda name, path: name)
    monkeypatch.setattr(install.subprocess, "call", lambda command: calls.append(command) or 1)
    monkeypatch.setattr(install, "_pip", lambda command, root: calls.append(command))
    install.install(None, tmp_path)
    assert calls.pop()[-2:] == ["--editable", "."] and calls == []
    for extra in ("train", "train", None):
        install.install(extra, tmp_path)
    assert [(CPU_INDEX in command, LINUX.torch in command) for command in calls] == [(True, True), (False, True)]
    assert "PyPI's larger one is used" in capsys.readouterr().err

    (tmp_path / "pyproject.toml").write_text("second")
    install.install(None, tmp_path)
    assert len(calls) == 3 and LINUX.torch not in calls[-1]


def test_the_launcher_installs_the_extra_that_a_command_asks_for_once(monkeypatch):
    installed, statuses = [], iter([MissingExtraError(name).status for name in ("peft", "pyarrow", "ray", "ray")])
    monkeypatch.setattr(run, "status_of", lambda command, folder: next(statuses))
    monkeypatch.setattr(run, "install", installed.append)
    with pytest.raises(SystemExit):
        run.call_lusr(["lusr"])
    assert installed == ["train", "parquet", "ray"]


def test_the_launcher_needs_only_the_standard_library(pytestconfig, tmp_path):
    done = subprocess.run(
        [sys.executable, "-S", pytestconfig.rootpath / "run.py", "help"], cwd=tmp_path, capture_output=True
    )
    assert b"python run.py test" in done.stderr
