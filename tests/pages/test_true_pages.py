"""Compare, Explore, Research and About show what is so."""

import re

from playwright.sync_api import expect

from lusr_core import Calibration
from lusr_core.locations import SENTENCE_WEIGHTS
from lusr_core.report.about import default_detector_rows
from tests.pages.driving import (
    TWO_VOICES,
    choose,
    choose_file,
    download,
    download_rows,
    open_settings,
    open_tab,
    press,
    upload,
)
from tests.pages.test_explore_tab import draw
from tests.synthetic import ESSAY
from tests.writers.corpus import essay

SCHOOL = TWO_VOICES.partition("\n\n")[0]


def add_set(page, name, text):
    page.get_by_label("Name of the set").fill(name)
    upload(page, "Known texts, or a saved set", {"known.txt": text})
    press(page, "Add set")
    expect(page.locator("#support-sets")).to_contain_text(f"{name}: 1 text")


def test_a_set_that_is_replaced_by_its_namesake_outdates_compare_and_the_map(page):
    compared, mapped = page.locator("#compare-results"), page.locator("#explore-results")
    open_tab(page, "Compare")
    page.get_by_text("Add your own known texts").click()
    add_set(page, "Known", ESSAY)
    press(page, "Compare texts")
    expect(compared.locator("blockquote")).to_contain_text("Public libraries")
    open_tab(page, "Explore")
    page.get_by_label("PCA", exact=True).check()
    press(page, "Draw map")
    expect(mapped).to_contain_text("1 of your texts")

    open_tab(page, "Compare")
    press(page, "Remove set")
    expect(page.locator("#support-sets")).to_contain_text("These are examples")
    add_set(page, "Known", SCHOOL)
    open_tab(page, "Explore")
    expect(mapped.locator(".out-of-date")).to_be_visible()
    press(page, "Draw map")
    expect(mapped.locator(".out-of-date")).to_have_count(0)
    open_tab(page, "Compare")
    expect(compared.locator(".out-of-date")).to_be_visible()
    press(page, "Compare texts")
    expect(compared.locator("blockquote")).to_contain_text("Our school wants")


def test_an_unrelated_text_is_not_worded_as_a_match(page):
    open_tab(page, "Compare")
    verdict = page.locator("#compare-results .verdict h2")
    press(page, "Compare texts")
    expect(verdict).to_have_text("Nearest set: Formal assistant, with a clear likeness")
    page.get_by_label("Text to compare").fill(essay("ann", 1))
    press(page, "Compare texts")
    expect(verdict).to_have_text(re.compile("None of these|does not stand out"))


def test_which_model_does_not_suggest_a_person(page):
    open_tab(page, "Compare", "Which model?")
    page.get_by_label("Text that a model may have written").fill(SCHOOL)
    press(page, "Find the nearest family")
    results = page.locator("#family-results")
    expect(results).to_contain_text("fits none of the families")
    expect(results).not_to_contain_text(re.compile("people|person|human", re.IGNORECASE))


def test_same_author_has_an_example_and_a_report(page, tmp_path):
    open_tab(page, "Compare", "Same author?")
    press(page, "Weigh the evidence")
    verdict = page.locator("#author-results .verdict")
    expect(verdict).to_contain_text(re.compile("support for one author.*First example", re.DOTALL))
    report = download(page, "Download the report", tmp_path).read_text(encoding="utf-8")
    assert verdict.locator("h2").inner_text() in report and "commas" in report
    assert "machine-written" not in report


def test_short_comments_are_counted_and_a_group_shows_its_texts_above_the_map(page, tmp_path):
    passage = " ".join(ESSAY.split()[:120])
    texts = [f"{essay(n, 0, 8)} {passage if n < 3 else ''}" for n in range(7)]
    texts += [" ".join(essay(n, 1).split()[:40]) for n in range(2)]
    open_tab(page, "Explore")
    draw(page, {f"{n}.txt": text for n, text in enumerate(texts)})
    groups = page.locator("#explore-results .card.groups")
    expect(groups).to_contain_text("of the 7 texts compared. Not compared: 2 texts. Grouping needs 50 words")
    copiers = groups.locator("details", has_text="1.txt")
    expect(copiers).to_be_in_viewport()
    copiers.locator("summary").click()
    expect(copiers.locator("blockquote", has_text="1.txt")).to_contain_text(texts[1][:60], use_inner_text=True)
    choose(page, "Colour by", "Group")
    expect(page.locator("#explore-results .legend")).to_contain_text("Too short to group")
    rows = download_rows(page, "Download the coordinates", tmp_path)[:9]
    assert [bool(row["Not grouped because"]) for row in rows] == [False] * 7 + [True] * 2


def test_a_colour_that_is_chosen_while_the_last_is_drawn_is_kept(page):
    open_tab(page, "Explore")
    legend = page.locator("#explore-results .legend")
    expect(legend).to_contain_text("Reference: machine")
    held = []
    page.route("**/queue/join*", lambda route: held.append(route), times=1)
    choose(page, "Colour by", "Set")
    choose(page, "Colour by", "Generator")
    held[0].continue_()
    expect(legend).to_contain_text("gpt-3.5")


def test_about_shows_the_readme_s_figures_while_they_hold(page, tmp_path):
    open_tab(page, "About")
    about = page.locator(".about")
    rows = [re.compile(r"\s*".join(map(re.escape, row.values()))) for row in default_detector_rows()]
    expect(about.locator(".headlines tr:has(td)")).to_have_text(rows)
    open_settings(page)
    choose(page, "False-alarm rate", "5%")
    expect(about).to_contain_text("they do not hold at 5%")
    expect(about.locator("table")).to_have_count(0)
    choose(page, "False-alarm rate", "1%")
    expect(about.locator(".headlines")).to_be_visible()
    built_in = Calibration.load(SENTENCE_WEIGHTS / "calibration.json")
    built_in.model_copy(update={"bands": built_in.bands[:1]}).save(tmp_path / "other.json")
    choose_file(page, "Load calibration", "other.json", (tmp_path / "other.json").read_bytes())
    expect(about).to_contain_text("No error rates have been measured")
    expect(about.locator(".headlines")).to_have_count(0)
