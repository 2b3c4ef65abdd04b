import numpy as np
import pytest

from lusr_core import StyleChanges
from lusr_core.changes.segments import segment_habits
from lusr_core.explore.probes import probe_f1
from tests.synthetic import write_json_lines
from trainers.evaluation.sweep_figures import over_seeds


def test_chi_squared_by_hand(lusr, tmp_path):
    """For [[30, 10], [10, 30]], every expected count is 20, so Yates's statistic is 4 x 9.5² / 20."""
    cells = [("a\nb", 0, 20), ("a?\nb?", 0, 10), ("a\nb", 1, 10), ("a?\nb", 0, 10), ("a\nb?", 1, 30)]
    rows = [{"text": text, "changes": [change]} for text, change, count in cells for _ in range(count)]
    (record,) = lusr("probe", write_json_lines(tmp_path / "hard.jsonl", rows), "--chi-squared", "--json").rows
    tests = {test["marker"]: test for test in record["tests"]}
    assert (tests["question"]["counts"], tests["question"]["level"]) == ([[30, 10], [10, 30]], "hard")
    assert tests["question"]["chi_squared"] == pytest.approx(18.05)
    assert tests["ellipsis"]["p_value"] is None


def test_a_probe_finds_a_signal_and_cannot_memorise_noise():
    generator = np.random.default_rng(0)
    labels, noise = np.arange(120) < 30, generator.normal(size=(120, 200))
    assert probe_f1(noise, labels).value < 35
    assert probe_f1(noise + 2 * labels[:, None], labels).value == 100


def test_probes_run_by_layer_with_a_control(lusr, corpus, tiny_backbone, tmp_path):
    inputs = [corpus / "pan25/train/easy.jsonl", tmp_path / "absent.txt"]
    result = lusr("probe", *inputs, "--model", f"Tiny={tiny_backbone}", "--limit", 140, "--json")
    true, control = (entry["figures"] for entry in result.rows[0]["entries"])
    assert list(true["question"]) == ["Layer 0", "Layer 1", "Layer 2"]
    assert sum(own["Layer 2"][0] for own in true.values()) > sum(own["Layer 2"][0] for own in control.values())
    assert "Left out" in result.err


def test_too_little_text_for_a_probe_is_said_plainly(lusr, tiny_backbone, tmp_path):
    (tmp_path / "short.txt").write_text("Is it? It is.")
    assert "Add more text" in lusr("probe", tmp_path / "short.txt", "--model", tiny_backbone).err


def test_the_interval_over_seeds_is_student_s():
    assert over_seeds([-1.0, 0.0, 1.0]) == pytest.approx((0, -4.3027 / 3**0.5, 4.3027 / 3**0.5), abs=1e-3)


def test_a_segment_s_habits():
    text = "Well, it cost 1,000 then! Is that a lot, NOW?"
    habits = segment_habits(StyleChanges(id=1, text=text, sentences=((0, 25), (26, 45))), range(2))
    counted = {name: value for name, value in habits.items() if value}
    assert counted == {
        "Words a sentence": 5,
        "Commas": 20,
        "Question marks": 10,
        "Exclamation marks": 10,
        "Words in capitals": 10,
    }
