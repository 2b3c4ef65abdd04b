"""What a document's page holds, and what it calls the document."""

import csv

from lusr_core import Examiner
from lusr_core.report.examination import examination_html
from pages.widgets.case import Case
from pages.widgets.case_drafts import Drafts
from pages.widgets.workspace import Desk
from tests.synthetic import ESSAY, prose, write_json_lines


def test_rows_are_named_after_their_file_for_people_and_keep_their_id_for_scripts(lusr, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_json_lines(tmp_path / "memos.jsonl", [{"id": 1, "text": ESSAY}, {"text": prose("human", 0)}])
    (tmp_path / "more.csv").write_text(f'id,text\n1,"{ESSAY}"\n', encoding="utf-8")
    run = lusr("examine", "memos.jsonl", "more.csv", "--report", "out", "--json")
    assert [row["id"] for row in run.rows] == [1, "memos.jsonl:2", "1"]
    rows = list(csv.DictReader((tmp_path / "out/documents.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row["Document"] for row in rows] == ["memos.jsonl, id 1", "memos.jsonl:2", "more.csv, id 1"]
    assert [row["Shares text with"] for row in rows] == ["more.csv, id 1", "", "memos.jsonl, id 1"]
    assert "<h1>more.csv, id 1</h1>" in (tmp_path / "out/documents/more-csv-id-1-3.html").read_text(encoding="utf-8")


def test_a_set_is_named_neither_to_a_student_nor_while_names_are_hidden(shipped_detector):
    examiner = Examiner(shipped_detector)
    sets = {"Aiko Tanaka": examiner.matcher.build_support("Aiko Tanaka", [ESSAY])}
    judged = examiner.examine(ESSAY, changes=False)
    drafts = Drafts.on_desk(Desk(), judged)
    plain, hidden = Case(judged, drafts), Case(judged, drafts, hides_names=True)
    for case in (plain, hidden):
        case.use(sets)
        case.complete(examiner, None)
    assert "Aiko" in examination_html(plain.examination) and not plain.examination.not_done
    assert "Aiko" not in examination_html(plain.examination, for_the_writer=True) + examination_html(hidden.examination)
    plain.use({"Aiko Tanaka": examiner.matcher.build_support("Aiko Tanaka", [prose("human", 0)])})
    assert plain.examination.not_done == ("The search for the nearest set has not finished.",)
