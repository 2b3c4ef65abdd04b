import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile

from gradio_client import Client
from huggingface_hub import SpaceCard
from packaging.requirements import Requirement

from lusr_core.locations import SENTENCE_WEIGHTS
from tests.server import serving, without_extras
from tests.synthetic import ESSAY, rows, write_json_lines


def test_requirements_match_the_project(pytestconfig):
    project = tomllib.loads((pytestconfig.rootpath / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    whole = sorted([*project["dependencies"], *extras["train"], *extras["parquet"]])
    assert (pytestconfig.rootpath / "requirements.txt").read_text().split() == whole


def test_the_space_is_as_the_hub_requires(pytestconfig, tmp_path):
    write = [sys.executable, "-S", pytestconfig.rootpath / "deploy/write_space.py", tmp_path]
    for _ in range(2):
        subprocess.run(write, check=True)
    card = SpaceCard.load(tmp_path / "README.md")
    wanted = {
        each.name: each.specifier for each in map(Requirement, (tmp_path / "requirements.txt").read_text().split())
    }
    assert (card.data.sdk, (tmp_path / card.data.app_file).is_file()) == ("gradio", True)
    assert card.data.sdk_version in wanted["gradio"]
    assert len(card.data.short_description) <= 60
    assert ("2.11.0" in wanted["torch"], "2.12.0" in wanted["torch"], "spaces" in wanted) == (True, False, True)
    assert "someone else's server" in card.text
    assert f"[model card](assets/weights/{SENTENCE_WEIGHTS.name}/README.md)" in card.text
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    binary = {f"*{path.suffix}" for path in files if b"\0" in path.read_bytes() or path.stat().st_size > 10**7}
    assert binary == {line.split()[0] for line in (tmp_path / ".gitattributes").read_text().splitlines()}

    (tmp_path / "lusr-space.json").unlink()
    assert "holds other files" in subprocess.run(write, capture_output=True, text=True).stderr


def test_the_wheel_works_outside_the_checkout(pytestconfig, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=pytestconfig.rootpath, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    assert {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist() if "dist-info" not in name} == {
        "lusr_core"
    }

    # The new environment borrows the installed libraries by path, which leaves out the checkout's editable install.
    venv.create(tmp_path / "env")
    programs = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    python = shutil.which("python", path=programs)
    install = [sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", wheel]
    subprocess.run(install, check=True)
    (packages,) = (tmp_path / "env").glob("[Ll]ib/**/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    outside = {"cwd": tmp_path, "env": without_extras(checkout=False) | {"HF_HUB_OFFLINE": "1"}}
    assert subprocess.run([python, "-c", "import pages"], capture_output=True, **outside).returncode == 1

    lusr = programs / "lusr"
    printed = subprocess.check_output([lusr, "score", "-", "--json"], input=ESSAY, text=True, **outside)
    assert json.loads(printed)["verdict"] == "likely_machine"
    measure = [lusr, "evaluate", write_json_lines(tmp_path / "labelled.jsonl", rows(2)), "--fast"]
    assert "human" in subprocess.check_output(measure, text=True, **outside).lower()
    with serving([lusr], **outside) as url:
        client = Client(url, verbose=False, analytics_enabled=False)
        assert client.predict(ESSAY, api_name="/score")["verdict"] == "likely_machine"
