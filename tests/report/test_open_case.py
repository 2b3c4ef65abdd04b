"""What a document's page holds, and what it calls the document."""

import pytest

from lusr_core import Examiner
from lusr_core.documents.reader import read_file
from lusr_core.examination import with_overlaps, with_row_names
from lusr_core.report.examination import examination_html, examination_rows
from pages.widgets.case import Case
from tests.synthetic import ESSAY, prose


@pytest.fixture(scope="module")
def examiner(tiny_detector, tiny_change_weights):
    return Examiner(tiny_detector, change_model=tiny_change_weights)


def test_rows_are_named_after_their_file_for_people_and_keep_their_id_for_scripts(examiner, tmp_path):
    (tmp_path / "memos.csv").write_text(f'id,text\n1,"{ESSAY}"\n2,"{ESSAY}"\n,"{prose("human", 0)}"\n', "utf-8")
    documents = read_file(tmp_path / "memos.csv", "memos.csv")
    found = with_overlaps(list(examiner.examine_many(documents, changes=False)))
    rows = examination_rows(with_row_names(found))
    assert [row["Document"] for row in rows[:2]] == ["memos.csv, id 1", "memos.csv, id 2"]
    assert [row["Shares text with"] for row in rows] == ["memos.csv, id 2", "memos.csv, id 1", ""]
    assert rows[2]["Document"] == documents[2].id and documents[2].id.startswith("memos.csv:")
    assert [each.to_dict()["id"] for each in found[:2]] == ["1", "2"]


def test_a_set_is_named_neither_to_a_student_nor_while_names_are_hidden(examiner):
    sets = {"Aiko Tanaka": examiner.matcher.build_support("Aiko Tanaka", [ESSAY])}
    judged = examiner.examine(ESSAY, changes=False)
    plain, hidden = Case(judged), Case(judged, hides_names=True)
    for case in (plain, hidden):
        case.use(sets)
        case.complete(examiner, lambda share: None)
    assert "Aiko" in examination_html(plain.examination) and not plain.examination.not_done
    assert "Aiko" not in examination_html(plain.examination, for_the_writer=True) + examination_html(hidden.examination)
    plain.use({"Aiko Tanaka": examiner.matcher.build_support("Aiko Tanaka", [prose("human", 0)])})
    assert plain.examination.not_done == ("The search for the nearest set has not finished.",)
