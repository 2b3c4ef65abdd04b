"""What users run needs no extra. The browser tests check the same of every tab, since their app has none either."""

import json
import subprocess
import sys

import pytest

from lusr_core.locations import ASSETS
from tests.server import without_extras
from tests.synthetic import prose, rows, write_json_lines

ESSAY, FORMAL = ASSETS / "examples/essay.txt", ASSETS / "examples/formal"
RUN = """
import json, sys
from lusr_core.cli.main import main
for command in json.loads(sys.argv[1]):
    try:
        main(command)
    except SystemExit as ended:
        print("ended", ended.code)
"""


def endings(commands, folder):
    script = [sys.executable, "-c", RUN, json.dumps(commands, default=str)]
    done = subprocess.run(script, env=without_extras(), cwd=folder, capture_output=True, text=True)
    return [int(line[6:]) for line in done.stdout.splitlines() if line.startswith("ended ")], done.stderr


def test_the_commands_for_users_run(tmp_path):
    write_json_lines(tmp_path / "old.jsonl", [{"text": prose("human", seed)} for seed in range(19)])
    write_json_lines(tmp_path / "labelled.jsonl", rows(70))
    commands = [
        ["score", FORMAL, "--report", "reports"],
        ["examine", ESSAY],
        ["match", ESSAY, "--support", f"formal={FORMAL}", "--writer", "formal"],
        ["changes", ESSAY],
        ["verify", ESSAY, ASSETS / "examples/two-voices.txt"],
        ["drafts", ESSAY, ASSETS / "examples/two-voices.txt"],
        ["family", ESSAY],
        ["overlap", FORMAL],
        ["cluster", FORMAL],
        ["embed", ESSAY, "--out", "vectors.npy"],
        ["calibrate", "old.jsonl", "--false-alarm-rate", "0.05", "--out", "calibrated"],
        ["finetune", "labelled.jsonl", "--model", ASSETS / "weights/sentences/fast", "--out", "tuned"],
    ]
    codes, errors = endings(commands, tmp_path)
    assert codes == [0] * len(commands), errors


def test_what_needs_an_extra_names_it_before_any_work(tmp_path):
    commands = [
        ["--precision", "fp32", "score", ESSAY],
        ["export", "--out", "exported"],
        ["train", ASSETS.parent / "trainers/cpu/tagger.toml"],
        ["score", ESSAY, "--detector", "sbert"],
        ["score", ESSAY, "--out", "rows.parquet"],
    ]
    codes, errors = endings(commands, tmp_path)
    assert codes == [3, 3, 3, 3, 4]
    assert (errors.count('pip install ".[train]"'), errors.count('pip install ".[parquet]"')) == (4, 1)
    assert list(tmp_path.iterdir()) == []


def test_python_names_the_extra_too():
    with pytest.raises(subprocess.CalledProcessError) as failed:
        script = [sys.executable, "-c", "from lusr_core import StyleEncoder"]
        subprocess.run(script, env=without_extras(), capture_output=True, text=True, check=True)
    assert 'pip install ".[train]"' in failed.value.stderr
