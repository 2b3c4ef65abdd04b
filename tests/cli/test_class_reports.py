import csv
import datetime
import hashlib
import json

import pytest
from lxml import html

from lusr_core import Document
from lusr_core.classroom.check import ClassCheck
from lusr_core.report.classroom import distribution, overview_html, repeated_html
from tests.documents import builders
from tests.documents.downloads import AUTHORS, OUTCOMES, TEMPLATE, class_download
from tests.synthetic import ESSAY, prose, write_json_lines


@pytest.fixture
def score(lusr, tiny_weights, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: lusr("score", *arguments, "--model", tiny_weights)


def table(folder):
    with (folder / "class.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def shown(path):
    return html.parse(path).find("body").text_content()


@pytest.mark.parametrize("layout", AUTHORS)
def test_each_layout_gives_every_student_the_right_row_and_a_report(score, tmp_path, layout):
    (tmp_path / "class.zip").write_bytes(class_download(layout))
    rows = score("class.zip", "--json", "--report", "out").rows
    assert len(rows) == 6
    for author, outcome in zip(AUTHORS[layout], OUTCOMES, strict=True):
        (row,) = (row for row in rows if row["words"] == outcome or str(outcome) in (row["reason"] or ""))
        assert row["author"] == author
        assert [span["text"] for span in row["left_out"]] == ([] if row["reason"] else [TEMPLATE])
    assert (
        len(list(tmp_path.glob("out/students/*.html"))) == len({row["Report"] for row in table(tmp_path / "out")}) == 6
    )


def test_one_essay_gets_the_same_words_and_verdict_in_every_format(score, lusr, tmp_path):
    paragraphs = ESSAY.strip().split("\n\n")
    quoted = '"' + ESSAY.replace('"', '""') + '"'
    files = {
        "a.docx": builders.docx(paragraphs),
        "a.odt": builders.odt(paragraphs),
        "a.rtf": builders.rtf(paragraphs),
        "a.pdf": builders.pdf(paragraphs),
        "a.html": builders.web_page(paragraphs),
        "a.md": ESSAY.replace("libraries", "**libraries**").encode(),
        "a.txt": ESSAY.encode("utf-16"),
        "a.csv": f"Class 9\r\nID;Essay\r\n1;{quoted}".encode("cp1252"),
        "a.tsv": f"id\ttext\n1\t{quoted}".encode(),
        "a.xlsx": builders.xlsx([["Essay"], [ESSAY]]),
        "a.jsonl": json.dumps({"text": ESSAY}).encode(),
    }
    (tmp_path / "a.zip").write_bytes(builders.archive(files))
    assert [row["text"].split() for row in lusr("extract", "a.zip", "--json").rows] == [ESSAY.split()] * len(files)
    ((value, _),) = {(row["score"], row["verdict"]) for row in score("a.zip", "--json").rows}
    assert value is not None


def test_a_student_s_report_can_be_checked_and_names_no_classmate(score, tiny_detector, tmp_path):
    (tmp_path / "class.zip").write_bytes(class_download("moodle"))
    score("class.zip", "--report", "out")
    (row,) = (row for row in table(tmp_path / "out") if row["Student"] == "Bo Li (12)")
    path = tmp_path / "out/students" / row["Report"]
    essay = prose("machine", 2, 7)
    alone = tiny_detector.score(essay)
    for fact in (
        essay,
        f"The text scores {alone.score:.3f}",
        f"flagged above {alone.threshold:.3f}",
        tiny_detector.weights_hash,
        datetime.date.today().isoformat(),
        hashlib.sha256(f"{TEMPLATE}\n\n{essay}".encode()).hexdigest(),
        f"left out: repeated text{TEMPLATE}",
        "A flag proves nothing",
    ):
        assert fact in shown(path)
    assert not any(
        other in path.read_text() for other in ("Ann Ash", "Cy Dunn", "Di Eng", "(13)", prose("human", 3, 8))
    )
    whole = shown(tmp_path / "out/class.html")
    assert "among 4 honest texts is 4%" in whole
    assert "4 of 6 students" in whole


def test_one_student_s_files_share_a_report(score, tmp_path):
    files = {f"Bo Li_2_assignsubmission_file/{seed}.txt": prose("human", seed) for seed in range(2)}
    (tmp_path / "class.zip").write_bytes(builders.archive(files))
    score("class.zip", "--report", "out")
    (page,) = tmp_path.glob("out/students/*")
    assert all(text in shown(page) for text in files.values())


def test_names_and_text_stay_text(score, tmp_path):
    names = ["../../up", "=1+1", "<script>alert(1)</script>", "CON", "\u674e" * 300, "a/b", "a?b"]
    text = "<img src=https://example.invalid/x> " + prose("human", 0, 9)
    write_json_lines(tmp_path / "in.jsonl", [{"author": name, "text": text} for name in names])
    assert score("in.jsonl", "--report", "deep/out").code == 0
    pages = list(tmp_path.rglob("*.html"))
    assert {page.parent for page in pages} == {tmp_path / "deep/out", tmp_path / "deep/out/students"}
    assert len(pages) == len(names) + 1
    for page in pages:
        tree = html.parse(page)
        assert not tree.xpath("//script | //img | //link | //*[@src]")
        assert all((page.parent / link).parent.name == "students" for link in tree.xpath("//@href"))
        assert "url(" not in page.read_text()
    assert names[2] in shown(tmp_path / "deep/out/class.html")
    assert table(tmp_path / "deep/out")[1]["Student"] == "'=1+1"


def test_hidden_names_replace_the_earlier_reports_and_repeated_text_can_be_kept(score, tmp_path):
    (tmp_path / "class.zip").write_bytes(class_download("canvas"))
    score("class.zip", "--report", "out")
    (tmp_path / "out/students/notes.html").write_text("Mine")
    score("class.zip", "--report", "out", "--hide-names", "--keep-repeated")
    written = " ".join(f"{path.name} {path.read_text()}" for path in tmp_path.glob("out/**/*.*"))
    assert not any(author in written for author in AUTHORS["canvas"])
    assert "notes.html Mine" in written
    rows = table(tmp_path / "out")
    assert [row["Student"] for row in rows] == [f"Student {number}" for number in range(1, 7)]
    assert sorted(int(row["Words"]) for row in rows) == [0, 0, 66 + 15, 77 + 15, 88 + 15, 99 + 15]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--report", "."], "other files"),
        (["--report", "in/out"], "inside the input"),
        (["--hide-names"], "need --report"),
    ],
)
def test_a_bad_place_for_reports_is_refused(score, tmp_path, options, cause):
    (tmp_path / "in").mkdir()
    run = score("in", *options)
    assert run.code == 1
    assert cause in run.err


def checked(detector, texts):
    check = ClassCheck(detector, [Document(f"{n}.txt", text) for n, text in enumerate(texts)])
    list(check.run())
    return check.results


def test_a_generated_essay_that_several_hand_in_is_flagged_for_each(tiny_detector):
    results = checked(tiny_detector, [prose("machine", 1)] * 3 + [prose("human", seed) for seed in range(3)])
    assert [entry.result.verdict.is_flag and entry.copied for entry in results.entries] == [True] * 3 + [False] * 3
    bins = distribution(results)["bins"]
    assert sum(each["counts"]["likely_machine"] for each in bins[10:]) == 3
    assert sum(each["expected"] for each in bins) == pytest.approx(6)


def test_a_generated_template_flags_no_student_and_is_reported(tiny_detector):
    template, answers = prose("machine", 1, 12), [prose("human", seed) for seed in range(3)]
    results = checked(tiny_detector, [f"{template} {answer}" for answer in [*answers, ""]])
    *answered, blank = (entry.result for entry in results.entries)
    assert [each.score for each in answered] == [tiny_detector.score(answer).score for answer in answers]
    assert "repeats across the class" in blank.reason
    assert "reads as machine-written" in overview_html(results)
    assert template in repeated_html(results)
