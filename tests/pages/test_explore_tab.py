from playwright.sync_api import expect

from lusr_core.report.wording import headline
from tests.documents.builders import archive
from tests.pages.driving import TWO_VOICES, choose, download_rows, open_tab, press, upload
from tests.synthetic import ESSAY
from tests.writers.corpus import essay

OPENING = " ".join(TWO_VOICES.split()[:60])


def draw(page, files):
    upload(page, "Documents or saved sets", files)
    page.get_by_label("PCA", exact=True).check()
    press(page, "Draw map")


def test_the_map_shows_at_once_and_tells_documents_apart(page, tmp_path):
    open_tab(page, "Explore")
    results = page.locator("#explore-results")
    expect(results.locator(".js-plotly-plot")).to_contain_text("Reference: machine")
    expect(results).to_contain_text("Distance on this map is not evidence")

    folders = archive({"alice/statement.txt": OPENING, "bob/statement.txt": OPENING})
    draw(page, {"both.zip": folders, "rows.csv": f"id,text\n2024/1/1,{essay(1, 0, 6)}\n", "bad.txt": bytes(9)})
    expect(results).to_contain_text("3 of your texts among")
    expect(results).to_contain_text("Left out bad.txt")
    choose(page, "Colour by", "Set")
    choose(page, "Nearest texts to", "alice/statement.txt")
    expect(results.locator(".js-plotly-plot")).to_contain_text("Your documents")
    expect(results.locator(".js-plotly-plot")).to_contain_text("The chosen text")
    expect(results.locator(".neighbours blockquote")).to_contain_text(
        ["1.000 \u00b7 bob/statement.txt", "2024/1/1", "Reference"]
    )
    first, second, third, *_ = download_rows(page, "Download the coordinates", tmp_path)
    assert (first["x"], first["y"]) == (second["x"], second["y"]) != (third["x"], third["y"])
    assert third["Document or source"] == "rows.csv, id 2024/1/1"


def test_a_shared_passage_is_scored_pointed_out_and_makes_a_group(page, shipped_detector, tmp_path):
    passage = " ".join(ESSAY.split()[:120])
    texts = {f"{n}.txt": f"{essay(n, 0, 12)} {passage if n < 4 else ''}" for n in range(8)}
    open_tab(page, "Explore")
    draw(page, texts)
    expect(page.locator("#explore-results")).to_contain_text("A group of 4 texts shares up to 120 words")
    expect(page.locator("#explore-results .card.groups")).to_contain_text("Group 1: 4 texts")
    members = page.locator(".card.groups details", has_text="0.txt").locator("blockquote b").all_text_contents()
    assert sorted(members) == ["0.txt", "1.txt", "2.txt", "3.txt"]
    saved = download_rows(page, "Download the coordinates", tmp_path)[:8]
    assert [row["Verdict"] for row in saved] == list(map(headline, shipped_detector.score_many(texts.values())))
