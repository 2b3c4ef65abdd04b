"""A Windows without the Visual C++ runtime, simulated by packages that fail as the real ones do there."""

import os
import subprocess
import sys

import pytest

from lusr_core.locations import ASSETS

FAILURES = {
    "onnxruntime": "ImportError('DLL load failed while importing onnxruntime_pybind11_state: Modul nicht gefunden.')",
    "torch": r"""OSError(126, 'Not found. Error loading "C:\\torch\\lib\\c10.dll" or one of its dependencies.')""",
}


@pytest.mark.parametrize("package", FAILURES)
def test_a_dll_that_cannot_load_names_the_runtime(package, tmp_path):
    (tmp_path / f"{package}.py").write_text(f"raise {FAILURES[package]}")
    path = os.pathsep.join([str(tmp_path), str(ASSETS.parent)])
    environment = os.environ | {"PYTHONPATH": path, "LUSR_CACHE": str(tmp_path)}
    on_torch = ["--precision", "fp32"] if package == "torch" else []
    command = [sys.executable, "-m", "lusr_core", *on_torch, "score", ASSETS / "examples/essay.txt"]
    ended = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert ended.returncode == 1 and "Traceback" not in ended.stderr
    assert "Visual C++ runtime" in ended.stderr and "vc_redist.x64.exe" in ended.stderr
