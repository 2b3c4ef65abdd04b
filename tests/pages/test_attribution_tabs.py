from playwright.sync_api import expect

from tests.pages.driving import open_tab, press, upload
from tests.synthetic import ESSAY
from tests.writers.corpus import essay


def test_the_nearest_family_needs_no_upload(page):
    open_tab(page, "Compare", "Which model?")
    press(page, "Find the nearest family")
    card = page.locator("#family-results .verdict")
    expect(card).to_contain_text("From the nearest to the furthest")
    expect(card).to_contain_text("the nearest was right for")


def test_two_sides_are_weighed_and_an_edit_marks_the_result_as_old(page):
    open_tab(page, "Compare", "Same author?")
    results = page.locator("#author-results")
    page.get_by_label("First text").fill("")
    press(page, "Weigh the evidence")
    expect(results).to_contain_text("Each side needs a text of its own")
    page.get_by_label("First text").fill(ESSAY)
    upload(page, "Or upload files", {"a.txt": essay("ann", 1), "b.txt": essay("ann", 2)})
    press(page, "Weigh the evidence")
    expect(results).to_contain_text("support for different authors")
    expect(results).to_contain_text("against 660 in a.txt; b.txt")
    expect(results.locator(".block.banner")).not_to_contain_text("Weigh the evidence")
    page.get_by_label("First text").fill("Something else.")
    expect(results.locator(".block.banner")).to_contain_text("Weigh the evidence")
