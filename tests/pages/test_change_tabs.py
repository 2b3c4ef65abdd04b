import re

from playwright.sync_api import expect

from tests.pages.driving import MARKUP, TWO_VOICES, cells, download_rows, open_tab, press, upload


def test_the_example_shows_its_boundary_and_the_slider_moves_the_threshold(page, tmp_path):
    open_tab(page, "Style changes")
    press(page, "Find changes")
    results = page.locator("#changes-results")
    expect(results.locator(".verdict")).to_contain_text("The style changes once")
    expect(results.locator(".boundary")).to_contain_text(re.compile(r"after sentence 7.*Words a sentence", re.DOTALL))
    expect(results.locator(".segment").last).to_contain_text("machine-written")
    expect(results.locator(".js-plotly-plot")).to_contain_text("Threshold")
    assert " ".join(results.locator(".segment-text").all_inner_texts()).split() == TWO_VOICES.split()
    saved = download_rows(page, "Download the sentences", tmp_path)
    assert [row["Segment"] for row in saved] == ["1"] * 7 + ["2"] * 5
    assert saved[-1]["Document"] == "Example" and "machine" in saved[-1]["Segment's verdict"]

    page.get_by_role("textbox", name="Document").fill("The slider must not read this.")
    page.get_by_label("number input for Sensitivity").fill("15")
    expect(results.locator(".verdict")).to_contain_text(re.compile(r"12 sentences.*about 15%", re.DOTALL))


def test_a_batch_keeps_text_as_text_and_says_why_one_was_not_read(page):
    open_tab(page, "Style changes")
    upload(page, "Or upload files", {"a.txt": b"Only one sentence.", "b.txt": f"{MARKUP} {TWO_VOICES}".encode()})
    press(page, "Find changes")
    results = page.locator("#changes-results")
    expect(results.locator(".segment-text").first).to_contain_text(MARKUP)
    expect(page.locator("#injected")).to_have_count(0)
    cells(page, "Document").nth(1).click()
    expect(results.locator(".verdict")).to_contain_text("only one sentence")
    expect(results.locator(".segment, .js-plotly-plot:visible")).to_have_count(0)


def test_probes_are_shown_from_the_record_and_run_on_own_text(page):
    open_tab(page, "Research")
    recorded, own = page.locator("#recorded-probes"), page.locator("#own-probes")
    expect(recorded.locator(".js-plotly-plot")).to_contain_text("shuffled labels")
    page.get_by_label("Does the pretraining help?").check()
    expect(recorded.locator("table").first).to_contain_text(re.compile("hard: question.*Seed 2.*Gain", re.DOTALL))
    page.get_by_label("Chi-squared tests").check()
    expect(recorded.locator("table").first).to_contain_text("under 0.001")

    press(page, "Run probes")
    expect(own.locator(".js-plotly-plot")).to_contain_text(re.compile("Layer 4.*F1 for"))
    page.get_by_label("Texts to probe").fill("Too little!")
    expect(own.locator(".out-of-date")).to_be_visible()
    press(page, "Run probes")
    expect(own).to_contain_text("Add more text")
