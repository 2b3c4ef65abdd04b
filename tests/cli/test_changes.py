import json

import pytest

from tests.synthetic import pan_documents, prose, write_json_lines


@pytest.fixture
def pan_folder(tmp_path):
    for level, first in (("easy", 500), ("hard", 600)):
        (folder := tmp_path / "pan" / level / "validation").mkdir(parents=True)
        for number, document in enumerate(pan_documents(11, first), start=1):
            (folder / f"problem-{number}.txt").write_text(document["text"])
            (folder / f"truth-problem-{number}.json").write_text(json.dumps({"changes": document["changes"]}))
    return tmp_path / "pan"


def test_json_rows_keep_the_contract(lusr, tiny_change_weights, tmp_path):
    (tmp_path / "a.txt").write_text(f"{prose('human', 900, 7)}\n\n{prose('machine', 900, 6)}")
    good, bad = lusr("changes", tmp_path / "a.txt", tmp_path / "no.txt", "--json", "--model", tiny_change_weights).rows
    start, end = good["sentences"][0]
    assert good["text"][start:end] == prose("human", 900, 1)
    assert (good["changes"], good["author"], good["reason"]) == ([0] * 6 + [1] + [0] * 5, None, None)
    assert "cannot be opened" in bad["reason"]


def test_pan_folders_are_solved_and_scored(lusr, tiny_change_weights, pan_folder, tmp_path):
    solved = lusr("changes", pan_folder, "--pan", "--json", "--out", tmp_path / "out", "--model", tiny_change_weights)
    assert [row["id"].rpartition("/")[2] for row in solved.rows[:11]] == [f"problem-{n}.txt" for n in range(1, 12)]
    written = json.loads((tmp_path / "out/hard/validation/solution-problem-11.json").read_text())
    assert written == {"changes": solved.rows[-1]["changes"]}
    models = ["--model", tiny_change_weights, "--detector", f"solutions:{tmp_path / 'out'}"]
    (record,) = lusr("evaluate", pan_folder, "--protocol", "pan", *models, "--out", tmp_path / "r.json", "--json").rows
    direct, from_files = (entry["figures"] for entry in record["entries"])
    assert direct == from_files
    assert min(direct["Macro-F1"][level][0] for level in ("easy", "hard")) > 85


def test_an_id_cannot_place_or_overwrite_a_solution(lusr, tiny_change_weights, tmp_path):
    rows = [{"id": name, "text": "One.\nTwo."} for name in ("../../up", "up")]
    path = write_json_lines(tmp_path / "in.jsonl", rows)
    result = lusr("changes", path, "--pan", "--out", tmp_path / "a/b", "--model", tiny_change_weights)
    assert list(tmp_path.rglob("*.json")) == [tmp_path / "a/b/solution-up.json"]
    assert "an earlier problem has that name" in result.err


def test_calibrating_writes_a_model_with_its_card(lusr, tiny_change_weights, corpus, tmp_path):
    options = ["--changes", "--model", tiny_change_weights, "--out", tmp_path / "own"]
    assert "at least 49" in lusr("calibrate", corpus / "twins-test.jsonl", *options).err
    assert lusr("calibrate", corpus / "twins-test.jsonl", *options, "--false-alarm-rate", 0.1).code == 0
    assert "10% of these 20 one-author texts" in (tmp_path / "own/README.md").read_text()
    (row,) = lusr("changes", corpus / "twins-test.jsonl", "--json", "--model", tmp_path / "own").rows[:1]
    assert row["false_alarm_rate"] == 0.1


def test_an_author_s_texts_are_joined_into_long_references(lusr, tiny_change_weights, corpus, tmp_path):
    options = [
        "--join-authors",
        "--model",
        tiny_change_weights,
        "--out",
        tmp_path / "c.json",
        "--false-alarm-rate",
        0.25,
    ]
    rows = [{"author": seed % 3, "text": prose("human", seed, 85)} for seed in range(7)]
    texts = write_json_lines(tmp_path / "essays.jsonl", rows)
    assert "needs --changes" in lusr("calibrate", texts, *options).err
    assert "name an author make 0" in lusr("calibrate", corpus / "twins-test.jsonl", "--changes", *options).err
    assert lusr("calibrate", texts, "--changes", *options).code == 0
    saved = json.loads((tmp_path / "c.json").read_text())
    assert (len(saved["peaks"]), len(saved["long_peaks"])) == (7, 3)
