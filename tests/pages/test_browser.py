import random
import re

from playwright.sync_api import expect

from lusr_core import SupportSet
from lusr_core.locations import ASSETS
from tests.documents.builders import pdf_of
from tests.pages.driving import (
    MARKUP,
    cells,
    choose,
    choose_file,
    download,
    download_rows,
    open_settings,
    open_tab,
    press,
    upload,
)
from tests.synthetic import ESSAY, prose


def test_the_detect_example_works_in_one_click(page):
    press(page, "Check text")
    expect(page.locator(".verdict")).to_contain_text("Likely machine-written")
    expect(page.locator(".style-note")).to_be_visible()
    page.get_by_text("Where it falls among the reference texts").locator("visible=true").click()
    expect(page.locator(".js-plotly-plot")).to_contain_text("This text")
    assert " ".join(page.locator(".passage").all_inner_texts()).split() == ESSAY.split()


def test_pasted_text_stays_text_and_a_refusal_clears_the_last_result(page):
    page.get_by_label("Text to check").fill(f"{MARKUP} {ESSAY}")
    press(page, "Check text")
    expect(page.locator(".passages")).to_contain_text(MARKUP)
    expect(page.locator("#injected")).to_have_count(0)
    page.get_by_label("Text to check").fill("Too short.")
    press(page, "Check text")
    expect(page.locator(".verdict")).to_contain_text("2 of the 50 words")
    expect(page.locator(".passages, .js-plotly-plot:visible")).to_have_count(0)


def test_many_texts_give_a_sortable_table_and_a_csv(page, tmp_path):
    table = f"id,text\n{MARKUP},{prose('human', 0)}\n2,Hi\n"
    upload(page, "Or upload files", {"z.txt": ESSAY.encode(), "scan.pdf": pdf_of([[]]), "=A1.csv": table.encode()})
    press(page, "Check text")
    results = page.locator("#detect-results")
    expect(results.locator(".block.status")).to_contain_text(re.compile(r"4 texts: \d flagged, 2 not scored"))
    expect(results.locator(".results-table")).to_contain_text(MARKUP)
    expect(page.locator("#injected")).to_have_count(0)

    for heading in ("Words", "Document", "Document"):
        results.locator("th", has_text=heading).click()
    second = cells(page, "Document").nth(1)
    expect(second).to_contain_text("scan.pdf")
    second.click()
    expect(page.locator(".verdict")).to_contain_text("The PDF is a scan")

    saved = download_rows(page, "Download CSV", tmp_path)
    assert [row["Document"] for row in saved] == ["z.txt", "scan.pdf", f"'=A1.csv, id {MARKUP}", "'=A1.csv, id 2"]
    assert (saved[0]["False-alarm rate"], len(saved[0]["Calibration"])) == ("0.01", 16)


def test_cancelling_stops_inside_a_long_text_and_keeps_what_was_ready(page):
    thesis = " ".join(random.Random(0).choices(ESSAY.split(), k=150_000))
    upload(page, "Or upload files", {"a.txt": ESSAY.encode(), "thesis.txt": thesis.encode()})
    press(page, "Check text")
    expect(page.get_by_text("Reading text 2 of 2")).to_be_visible()
    press(page, "Cancel")
    expect(page.locator("#detect-results .block.status")).to_contain_text("Cancelled after 1 of 2 texts.")
    expect(page.locator(".verdict")).to_contain_text("a.txt")
    expect(page.get_by_role("button", name="Check text")).to_be_enabled()


def test_the_prompt_the_rate_and_disguises_show_in_the_result(page):
    opening = " ".join(ESSAY.split()[:70])
    page.get_by_label("Text to check").fill(f"Discuss {MARKUP} today.\n" + opening.replace("i", "\u200bi", 2))
    open_settings(page)
    page.get_by_label("The assignment's prompt").fill(f"Discuss {MARKUP} today.")
    choose(page, "False-alarm rate", "5%")
    press(page, "Check text")
    expect(page.locator(".verdict")).to_contain_text("Found 2 hidden characters")
    expect(page.locator(".verdict")).to_contain_text("set for 5% false alarms")
    expect(page.locator(".left-out")).to_contain_text(f"Discuss {MARKUP} today.")
    expect(page.locator("#injected")).to_have_count(0)


def test_a_visitor_s_calibration_is_made_saved_loaded_and_private(page, app_url, tmp_path):
    def check(visitor, references):
        visitor.get_by_label("Text to check").fill(prose("human", 99))
        press(visitor, "Check text")
        expect(visitor.locator(".verdict")).to_contain_text(re.compile(f"of the {references} human texts"))

    status = page.locator("#own-calibration")
    open_settings(page)
    page.get_by_text("Calibrate on your own").click()
    essays = {f"{seed}.txt": prose("human", seed, 5).encode() for seed in range(8)}
    upload(page, "Essays known to be human", essays | {"bought.txt": ESSAY.encode(), "bad.txt": bytes(9)})
    press(page, "Make calibration")
    expect(page.locator(".toast-body")).to_contain_text("at least 99 usable human texts; got 9")
    choose(page, "False-alarm rate", "10%")
    press(page, "Make calibration")
    expect(status).to_contain_text(re.compile("look generated.*bought.txt.*bad.txt", re.DOTALL))
    check(page, "9")
    other = page.context.new_page()
    other.goto(app_url)
    check(other, r"[\d,]{3,}")
    expect(other.locator(".verdict")).to_contain_text("set for 1% false alarms")
    other.close()

    saved = download(page, "Download calibration", tmp_path).read_bytes()
    press(page, "Use the built-in one")
    expect(status).to_be_hidden()
    choose_file(page, "Load calibration", "other.json", saved.replace(b'"weights_hash":"', b'"weights_hash":"0'))
    expect(page.locator(".toast-body", has_text="must be refitted")).to_be_visible()
    choose_file(page, "Load calibration", "mine.json", saved)
    expect(status).to_contain_text("Calibrated on 9 human texts, for 10% false alarms")


def test_the_compare_example_works_in_one_click(page):
    open_tab(page, "Compare")
    press(page, "Compare texts")
    results = page.locator("#compare-results")
    expect(results.locator(".verdict")).to_contain_text("Nearest set: Formal assistant")
    expect(results.locator(".js-plotly-plot")).to_contain_text("Chatty assistant")
    expect(results.locator("blockquote")).to_have_count(3)
    expect(results.locator(".verdict")).to_contain_text("reference texts by unrelated people")


def test_benchmarks_show_each_experiment_beside_the_paper(page):
    open_tab(page, "Research", "Benchmarks")
    shown = page.locator("#benchmark")
    expect(shown.locator(".js-plotly-plot")).to_have_count(2)
    expect(shown.locator(".js-plotly-plot").first).to_contain_text("Plain inversion")
    expect(shown).to_contain_text("In the paper")
    page.get_by_label("Authorship verification", exact=True).check()
    expect(shown).to_contain_text("pan14-essays")
    expect(shown.locator(".js-plotly-plot")).to_have_count(1)


def test_own_sets_are_added_saved_reloaded_and_private(page, app_url, tmp_path):
    chatty = {path.name: path.read_bytes() for path in (ASSETS / "examples/chatty").iterdir()}
    sets = page.locator("#support-sets")
    open_tab(page, "Compare")
    page.get_by_text("Add your own known texts").click()
    for name, files in (("Essay", {"essay.txt": ESSAY.encode()}), (MARKUP, chatty | {"bad.txt": bytes(9)})):
        page.get_by_label("Name of the set").fill(name)
        upload(page, "Known texts, or a saved set", files)
        press(page, "Add set")
        expect(sets).to_contain_text(f"{name}: ")
    expect(sets).to_contain_text("Left out bad.txt")
    saved = download(page, "Save set", tmp_path)
    assert len(SupportSet.load(saved).texts) == 3
    press(page, "Remove set")
    expect(sets.locator("li")).to_have_count(1)
    upload(page, "Known texts, or a saved set", {saved.name: saved.read_bytes()})
    press(page, "Add set")
    expect(sets).to_contain_text(f"{MARKUP}: 3 texts")

    upload(page, "Or upload files", {"same.txt": ESSAY.encode(), "sleep.txt": chatty["sleep.txt"]})
    press(page, "Compare texts")
    expect(page.locator(".verdict")).to_contain_text("Similarity 1.000")
    cells(page, "Document").nth(1).click()
    expect(page.locator(".verdict")).to_contain_text(f"Nearest set: {MARKUP}")
    expect(page.locator("#injected")).to_have_count(0)

    press(page, "Remove set")
    expect(page.locator(".out-of-date")).to_be_visible()
    second = download(page, "Save set", tmp_path)
    press(page, "Remove set")
    expect(sets).to_contain_text("These are examples")
    upload(page, "Known texts, or a saved set", {path.name: path.read_bytes() for path in (saved, second)})
    press(page, "Add set")
    expect(sets.locator("li")).to_have_text([f"{MARKUP}: 3 texts", "Essay: 1 text"])
    page.get_by_label("Name of the set").fill("Scans")
    upload(page, "Known texts, or a saved set", {"scan.pdf": pdf_of([[]])})
    press(page, "Add set")
    expect(page.locator(".toast-body")).to_contain_text("The PDF is a scan")

    other = page.context.new_page()
    other.goto(app_url)
    open_tab(other, "Compare")
    press(other, "Compare texts")
    expect(other.locator(".verdict")).to_contain_text("Formal assistant")


def test_about_states_the_measured_rates(page):
    open_tab(page, "About")
    about = page.locator(".about")
    expect(about).to_contain_text("What a flag does not prove")
    expect(about.locator(".headlines")).to_contain_text(re.compile(r"People\s*\d\.\d%"))
    about.get_by_text("Current models", exact=True).click()
    about.get_by_text("Figures by source").first.click()
    expect(about.get_by_role("cell", name="slopindex", exact=True).first).to_be_visible()
