import json
from dataclasses import replace

import pytest
from starlette.testclient import TestClient

from lusr_core import Document, Examiner, read_document
from lusr_core.api.routes import create_api
from lusr_core.cli.main import main
from lusr_core.detect.results import Detection, Verdict
from lusr_core.documents.facts import FileFacts
from lusr_core.drafts.kept import kept_from
from lusr_core.drafts.results import DraftComparison, DraftSpan, Kind
from lusr_core.drafts.summary import FORGERY, summary
from lusr_core.errors import InputError
from lusr_core.report.drafts import drafts_html
from tests.documents.builders import docx_of, run
from tests.drafts.essay import ADDED, DRAFT, REWORDED, tracked, tracked_essay


@pytest.fixture(scope="module")
def examiner():
    return Examiner(device="cpu")


def compare(examiner, *versions, **options):
    texts = [" ".join(each) if isinstance(each, list) else each for each in versions]
    return examiner.examine_drafts(texts, **options).drafts


def kinds(comparison):
    return "".join(span.kind[0] for span in comparison.spans)


def words(*sentences):
    return len(" ".join(sentences).split())


@pytest.mark.parametrize(
    ("final", "sources"),
    [
        (["We went home.", "It rained all day, but the match went on."], [[2], [0]]),
        (["It rained all day.", "The match went on."], [[0], [0]]),
        (["Nobody scored a single goal.", "Sadly."], [[1], [1]]),
        (["Nobody scored a single goal, sadly, so we went home."], [[1, 2]]),
        (["WE WENT HOME; it rained all day, and the match went on!"], [[0, 2]]),
        (["It rained all night, but the match went on."], [[]]),
        (["We went home, and the dog was waiting."], [[]]),
        (["It rained all day a single goal sadly."], [[]]),
        (["The match.", "?"], [[], []]),
    ],
)
def test_kept_sentences_are_followed_through_moves_splits_and_joins(final, sources):
    draft = ["It rained all day, but the match went on.", "Nobody scored a single goal, sadly.", "We went home."]
    assert kept_from(draft, final) == sources


def test_each_sentence_gets_its_kind_its_source_and_its_share(examiner):
    final = [DRAFT[4], *REWORDED[:2], *ADDED[:2], DRAFT[2], REWORDED[5]]
    found = compare(examiner, DRAFT, final)
    assert kinds(found) == "krraakr"
    draft = found.versions[0].text
    sources = [[draft[start:end] for start, end in span.sources] for span in found.spans]
    assert sources == [[DRAFT[4]], [DRAFT[0]], [DRAFT[1]], [], [], [DRAFT[2]], [DRAFT[5]]]
    assert found.kept == words(DRAFT[4], DRAFT[2]) / words(*final)
    assert found.added == words(*ADDED[:2]) / words(*final)
    assert found.kept + found.reworded + found.added == pytest.approx(1)


def test_a_rewording_that_joins_two_sentences_names_both(examiner):
    joined = "My younger brother took his Saturday lessons there, but the nearest pool is now a forty-minute bus ride."
    found = compare(examiner, DRAFT, [*DRAFT[:2], joined, *DRAFT[4:]])
    assert kinds(found) == "kkrkk"
    assert [found.versions[0].text[start:end] for start, end in found.spans[2].sources] == DRAFT[2:4]


def test_sharing_a_subject_is_not_rewording(examiner):
    assert kinds(compare(examiner, DRAFT, ADDED)) == "aaaa"


def test_the_first_draft_that_has_a_sentence_is_named_and_keeping_beats_rewording(examiner):
    second = [DRAFT[0], REWORDED[1], *DRAFT[2:], ADDED[1]]
    found = compare(examiner, DRAFT, second, [DRAFT[0], REWORDED[1], REWORDED[2], ADDED[1], ADDED[3]])
    assert kinds(found) == "kkrka"
    assert [span.draft for span in found.spans] == [0, 1, 0, 1, None]


def test_a_part_is_scored_as_a_text_of_its_own_without_the_prompt(examiner):
    prompt = "Should the town pay to keep its swimming pool open for another ten years?"
    found = compare(examiner, [prompt, *DRAFT], [prompt, *DRAFT, *ADDED], prompt=prompt)
    for kind, sentences in ((Kind.KEPT, DRAFT), (Kind.ADDED, ADDED)):
        alone = examiner.detector.score(" ".join(sentences))
        assert (found.parts[kind].score, found.parts[kind].words) == (alone.score, words(*sentences))


def test_a_draft_without_full_stops_and_texts_of_one_word_are_followed(examiner):
    unpunctuated = " ".join(DRAFT).replace(".", "").lower()
    assert kinds(compare(examiner, unpunctuated, DRAFT)) == "kkkkkk"
    assert kinds(compare(examiner, "Pool", "Trumpet")) == "a"


def test_a_copy_of_the_final_text_and_a_later_file_are_pointed_out(examiner):
    later, final = (
        Document(name, " ".join(text), facts=FileFacts(modified=day))
        for name, text, day in (("a", REWORDED, "2026-03-09T10:00"), ("b", DRAFT, "2026-03-02T10:00"))
    )
    first, second = compare(examiner, later, DRAFT, final).warnings
    assert "draft 1 says that it was saved after" in first
    assert "Draft 2 is the same as the final text" in second


@pytest.mark.parametrize(
    ("versions", "cause"),
    [
        ([], "Give a draft"),
        ([DRAFT], "Give a draft"),
        ([" ", DRAFT], "1 cannot be compared. It has no text"),
        ([Document("scan.pdf", reason="It is a scan."), DRAFT], "scan.pdf cannot be compared. It is a scan"),
        (["a b"] * 31, "at most 30"),
    ],
)
def test_bad_versions_are_refused(examiner, versions, cause):
    with pytest.raises(InputError, match=cause):
        compare(examiner, *versions)


def said(verdicts, **parts):
    spans = tuple(DraftSpan(0, 0, count, Kind(kind)) for kind, (count, _) in parts.items())
    judged = {Kind(kind): Detection(id=1, verdict=Verdict(verdict)) for kind, (_, verdict) in parts.items()}
    versions = tuple(Detection(id=1, verdict=Verdict(verdict)) for verdict in [*verdicts, "mixed"])
    return summary(DraftComparison(versions=versions, spans=spans, parts=judged)).removesuffix(f" {FORGERY}")


def test_the_summary_is_in_plain_words():
    assert said(["no_evidence"], reworded=(520, "no_evidence"), added=(130, "likely_machine")) == (
        "The draft shows no sign of a model. Four fifths of the final text rewords it. "
        "The 520 reworded words show no sign of a model. The 130 added words read as machine-written."
    )
    assert said(["no_evidence", "likely_machine", "no_evidence"], kept=(40, "not_scored"), added=(1, "not_scored")) == (
        "Drafts 1 and 3 show no sign of a model. Draft 2 itself reads as machine-written, so it cannot show that a "
        "person wrote the text. Nearly all of the final text is kept from them. The 1 added word is too few to score."
    )


def test_the_view_shows_every_word_of_both_versions_as_text(examiner):
    found = compare(examiner, [*DRAFT, "Then 1 < 2 & so on."], [DRAFT[3], ADDED[0], REWORDED[0]])
    page = drafts_html(replace(found, versions=(replace(found.versions[0], id="<img src=x>"), found.versions[1])))
    assert "<img" not in page
    assert f'title="dropped">{DRAFT[1]} {DRAFT[2]}<' in page
    assert f'title="dropped">{DRAFT[4]} {DRAFT[5]} Then 1 &lt; 2 &amp; so on.<' in page
    assert f'title="reworded">{DRAFT[0]}<' in page
    assert f'title="reworded from draft">{REWORDED[0]}<' in page
    assert f'title="added">{ADDED[0]}<' in page


def test_rejecting_tracked_changes_undoes_moves_splits_joins_and_rows(tmp_path):
    def paragraph(content, mark=""):
        return f"<w:p><w:pPr><w:rPr>{mark and f'<w:{mark}/>'}</w:rPr></w:pPr>{content}</w:p>"

    regretted = f'<w:ins w:author="Ann Lee">{tracked("del", "Oops. ")}</w:ins>'
    body = (
        paragraph(tracked("moveTo", "Three. ") + regretted + run("One. "), "ins")
        + paragraph(run("Two. ") + tracked("moveFrom", "Three."))
        + paragraph(run("Four. "), "del")
        + paragraph(run("Five."))
        + f"<w:tbl><w:tr><w:trPr><w:ins/></w:trPr><w:tc>{paragraph(tracked('ins', 'Six'))}</w:tc></w:tr></w:tbl>"
    )
    (tmp_path / "a.docx").write_bytes(docx_of(body))
    document = read_document(tmp_path / "a.docx")
    assert document.text.split("\n\n") == ["Three. One.", "Two.", "Four. Five.", "Six"]
    assert [block.text for block in document.before_changes] == ["One. Two. Three.", "Four.", "Five."]


@pytest.mark.parametrize("author", ["Ann Lee", "Mrs Teacher"])
def test_a_word_file_with_tracked_changes_holds_its_own_draft(examiner, tmp_path, author):
    (tmp_path / "a.docx").write_bytes(tracked_essay(author))
    found = compare(examiner, read_document(tmp_path / "a.docx"))
    assert kinds(found) == "rkkkkka"
    assert found.versions[0].text == " ".join(DRAFT)
    assert any("reviewer's" in warning for warning in found.warnings) == (author == "Mrs Teacher")


def test_the_command_and_the_route_give_one_row(examiner, tmp_path, capsys):
    texts = {"1": " ".join(DRAFT), "2": " ".join([*REWORDED, *ADDED])}
    for name, text in texts.items():
        (tmp_path / f"{name}.txt").write_text(text)
    with pytest.raises(SystemExit, match=r"^0$"):
        main(["drafts", *(str(tmp_path / f"{name}.txt") for name in texts), "--json", "--report", str(tmp_path / "r")])
    printed = json.loads(capsys.readouterr().out)
    client = TestClient(create_api(examiner))
    (served,) = client.post("/v1/drafts", json={"texts": list(texts.values())}).json()["results"]
    for row in (printed, served):
        assert (row["kept"], row["added"]) == (0, words(*ADDED) / words(*REWORDED, *ADDED))
        assert [span["text"] for span in row["spans"]] == [*REWORDED, *ADDED]
        assert [each["verdict"] for each in row["versions"]] == [
            examiner.detector.score(text).verdict for text in texts.values()
        ]
    assert printed["summary"] in next((tmp_path / "r" / "documents").iterdir()).read_text()
    assert client.post("/v1/drafts", json={"texts": [texts["1"]]}).status_code == 422
    with pytest.raises(SystemExit, match=r"^1$"):
        main(["drafts", str(tmp_path), str(tmp_path / "2.txt")])
    assert "Give each version by itself" in capsys.readouterr().err
