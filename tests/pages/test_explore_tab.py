import csv

from playwright.sync_api import expect

from tests.pages.test_browser import download, open_tab, press, upload
from tests.pages.test_change_tabs import TWO_VOICES

OPENING = " ".join(TWO_VOICES.split()[:60]).encode()


def test_the_map_shows_at_once_and_takes_documents(page, tmp_path):
    open_tab(page, "Explore")
    results = page.locator("#explore-results")
    expect(results.locator(".js-plotly-plot")).to_contain_text("Reference: machine")
    expect(results).to_contain_text("Distance on this map is not evidence")

    upload(page, "Documents or saved sets", {"a.txt": OPENING, "same.txt": OPENING, "bad.txt": bytes(9)})
    page.get_by_label("PCA", exact=True).check()
    press(page, "Draw map")
    expect(results).to_contain_text("2 of your texts among")
    expect(results).to_contain_text("Left out bad.txt")
    for label, option in (("Colour by", "Set"), ("Nearest texts to", "a.txt")):
        page.get_by_label(label).click()
        page.get_by_role("option", name=option, exact=True).click()
    expect(results.locator(".js-plotly-plot")).to_contain_text("Your documents")
    expect(results.locator("blockquote").first).to_contain_text("1.000 \u00b7 same.txt")
    saved = download(page, "Download the coordinates", tmp_path).read_text(encoding="utf-8-sig")
    first, second, third, *_ = csv.DictReader(saved.splitlines())
    assert (first["x"], first["y"]) == (second["x"], second["y"]) != (third["x"], third["y"])
