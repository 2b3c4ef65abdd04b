import csv
import json

import lxml.html

from lusr_core.locations import ASSETS
from tests.documents.builders import archive, run
from tests.documents.test_file_facts import word_file
from tests.synthetic import ESSAY
from tests.writers.corpus import essay

MARKUP = '<img src=x> "}</style>'


def rows_of(ran):
    return [json.loads(line) for line in ran.out.splitlines()]


def text_of(path):
    return " ".join(lxml.html.parse(path).find("body").text_content().split())


def test_one_row_and_one_neutral_report_hold_every_finding(lusr, tmp_path):
    letters, reports = tmp_path / "letters", tmp_path / "reports"
    letters.mkdir()
    (letters / "a.docx").write_bytes(word_file(f"<w:p>{run(ESSAY)}</w:p>"))
    (letters / "b.txt").write_text(f"{essay(1, 1, 8)} {' '.join(ESSAY.split()[:60])}")
    (letters / "c.txt").write_bytes(bytes(9))
    (tmp_path / "known.txt").write_text(essay(1, 0))
    options = ["--earlier", tmp_path / "known.txt", "--support", f"chatty={ASSETS / 'examples/chatty'}", "--json"]
    rows = rows_of(
        lusr("examine", letters, *options, "--report", reports, "--title", MARKUP, "--notes", "Seen on Monday.")
    )
    for row, scored in zip(rows, rows_of(lusr("score", letters, "--json")), strict=True):
        assert {name: row[name] for name in scored} == scored
    first = rows[0]
    assert (first["file_facts"]["author"], first["match"]["nearest"], first["baseline"]["known_words"]) == (
        "Ann Ash",
        "chatty",
        330,
    )
    assert [(match["id"], match["words"]) for match in first["overlap"]["matches"]] == [(str(letters / "b.txt"), 60)]
    assert len(first["changes"]["changes"]) == len(first["changes"]["sentences"]) - 1

    page = text_of(reports / "documents/a-1.html")
    findings = ("Likely machine-written", "baseline", "Nearest set: chatty", "share 60 words", "95 minutes", "style")
    assert [words for words in (MARKUP, "Seen on Monday.", *findings) if words not in page] == []
    assert lxml.html.parse(reports / "documents/a-1.html").find(".//img") is None
    assert [
        word for word in ("student", "teacher", "grade", "class") if word in text_of(reports / "index.html").lower()
    ] == []
    assert len(list(csv.DictReader((reports / "documents.csv").read_text("utf-8-sig").splitlines()))) == 3


def test_a_class_s_reports_take_earlier_work_and_name_no_classmate(lusr, tmp_path):
    (tmp_path / "old.zip").write_bytes(archive({"ashal_11_901_a.txt": essay(1, 0)}))
    copied = essay(9, 9, 6)
    files = {"ashal_11_902_a.txt": f"{essay(1, 1, 12)} {copied}", "libo_22_903_a.txt": f"{copied} {essay(2, 1, 12)}"}
    (tmp_path / "Essay 2.zip").write_bytes(archive(files))
    lusr("score", tmp_path / "Essay 2.zip", "--report", tmp_path / "out", "--earlier", tmp_path / "old.zip")
    saved = list(csv.DictReader((tmp_path / "out/class.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["Student id"], row["Assignment"], row["Earlier texts"], row["Shared words"]) for row in saved] == [
        ("11", "Essay 2", "1", "66"),
        ("22", "Essay 2", "0", "66"),
    ]
    assert "share 66 words" in text_of(tmp_path / "out/class.html")
    own = tmp_path / "out/students" / saved[0]["Report"]
    assert "also in another submission" in text_of(own) and "libo" not in own.read_text("utf-8")
