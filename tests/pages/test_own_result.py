"""A download holds the result on the page, with its own title and notes, or is refused."""

import random
import re

from playwright.sync_api import expect

from tests.documents.builders import archive, pdf
from tests.pages.driving import (
    TWO_VOICES,
    cells,
    choose_file,
    download,
    download_rows,
    drop,
    open_settings,
    open_tab,
    press,
    upload,
    wait_for_class,
)
from tests.synthetic import ESSAY, prose

EVENTS = "**/queue/join*"


def long_text(words):
    return " ".join(random.Random(0).choices(ESSAY.split(), k=words))


def check(page, files):
    upload(page, "Or upload files", files)
    press(page, "Check text")
    expect(page.locator(".verdict")).to_be_visible()


def open_row(page, name):
    cells(page, "Document").filter(has_text=name).click()
    expect(page.locator(".verdict")).to_contain_text(name)


def report(page, folder):
    return download(page, "Download the report", folder).read_text(encoding="utf-8")


def test_a_title_and_notes_stay_with_their_document(page, tmp_path):
    title, notes = page.get_by_label("Title of the report"), page.get_by_label("Examiner's notes")
    check(page, {"acme.txt": ESSAY, "birch.txt": TWO_VOICES})
    open_row(page, "acme.txt")
    page.get_by_text("Give the report a title").click()
    title.fill("Acme's case")
    notes.fill("Confidential to Acme")
    open_row(page, "birch.txt")
    expect(notes).to_have_value("")
    other = report(page, tmp_path)
    assert "<h1>birch.txt</h1>" in other and "Acme" not in other
    notes.fill("For Birch alone")
    page.get_by_label("Text to check").fill(prose("human", 0))
    press(page, "Check text")
    open_tab(page, "About", "Detect")
    expect(page.locator("#detect-results .block.status")).to_contain_text("3 texts")
    expect(page.get_by_role("button", name="Check text")).to_be_enabled()
    open_row(page, "acme.txt")
    expect(title).to_have_value("Acme's case")
    own = report(page, tmp_path)
    assert "Confidential to Acme" in own and "Birch" not in own
    open_row(page, "birch.txt")
    expect(notes).to_have_value("For Birch alone")


def test_the_server_refuses_an_out_of_date_download(page, tmp_path):
    check(page, {"acme.txt": ESSAY, "birch.txt": TWO_VOICES})
    page.add_style_tag(content=".download { display: block !important; }")
    page.get_by_label("Text to check").fill("Another text.")
    for number, button in enumerate(["Download CSV", "Download the report"], start=1):
        press(page, button)
        expect(page.locator(".toast-body.error").get_by_text("This result is out of date")).to_have_count(number)
    page.get_by_label("Text to check").fill("")
    assert "<h1>" in report(page, tmp_path)


def test_a_report_is_of_the_row_that_was_open_even_if_another_opens_first(page, tmp_path):
    check(page, {"acme.txt": ESSAY, "birch.txt": TWO_VOICES})
    open_row(page, "birch.txt")
    expect(page.locator(".style-note")).to_contain_text("The style changes once")
    held = []
    page.route(EVENTS, lambda route: held.append(route), times=1)
    with page.expect_download() as started:
        with page.expect_request(EVENTS):
            press(page, "Download the report")
        open_row(page, "acme.txt")
        held[0].continue_()
    saved = started.value.path().read_text(encoding="utf-8")
    assert "<h1>birch.txt</h1>" in saved and "The style changes once" in saved and "The search for" not in saved


def test_a_download_runs_no_model_and_names_what_the_page_still_lacks(page, app_url, tmp_path):
    config = page.request.get(f"{app_url}/config").json()
    pages = {each["id"] for each in config["components"] if each["props"].get("elem_classes") == ["case"]}
    completing = {each["id"] for each in config["dependencies"] if pages & {*each["outputs"][-1:]}}
    page.route(EVENTS, lambda route: route.request.post_data_json["fn_index"] in completing or route.continue_())
    check(page, {"birch.txt": TWO_VOICES})
    said = "The search for style changes has not finished."
    expect(page.locator(".not-done")).to_have_text(said)
    saved = report(page, tmp_path)
    assert said in saved and "The style changes" not in saved


def test_the_report_of_a_table_s_very_long_row_names_its_file_and_what_was_not_done(page, tmp_path):
    check(page, {"theses.csv": f'id,text\n1,"{prose("human", 1)}"\n2,"{long_text(21_000)}"\n'})
    open_row(page, "theses.csv, id 2")
    said = "The search for style changes was left out, because the text has more than 20,000 words."
    expect(page.locator(".not-done")).to_contain_text(said)
    saved = report(page, tmp_path)
    assert said in saved and "<h1>theses.csv, id 2</h1>" in saved


def test_the_open_document_follows_the_sets_and_other_tabs_follow_the_open_document(page, tmp_path):
    check(page, {"acme.txt": ESSAY, "birch.txt": TWO_VOICES})
    open_row(page, "birch.txt")
    open_tab(page, "Style changes")
    page.get_by_label("Use the open document instead").locator("visible=true").check()
    press(page, "Find changes")
    expect(page.locator("#changes-results .verdict")).to_contain_text("birch.txt")
    open_tab(page, "Compare")
    page.get_by_text("Add your own known texts").click()
    page.get_by_label("Name of the set").fill("Head office")
    upload(page, "Known texts, or a saved set", {"memo.txt": ESSAY})
    press(page, "Add set")
    expect(page.locator("#support-sets")).to_contain_text("Head office")
    open_tab(page, "Detect")
    expect(page.locator("#detect-results .nearest-set")).to_contain_text("Head office")
    assert "Head office" in report(page, tmp_path)
    cells(page, "Document").filter(has_text="acme.txt").click()
    expect(page.locator("#detect-results .verdict")).to_contain_text("acme.txt")
    open_tab(page, "Style changes")
    expect(page.locator("#changes-results .out-of-date")).to_be_visible()


def test_a_cancelled_batch_says_what_was_and_was_not_done(page, tmp_path):
    status = page.locator("#detect-results .block.status")
    upload(page, "Or upload files", {"a.txt": ESSAY, "b.txt": ESSAY, "thesis.txt": long_text(150_000)})
    press(page, "Check text")
    expect(page.get_by_text("Reading text 3 of 3")).to_be_visible()
    press(page, "Cancel")
    said = "Shared passages were looked for among only 2 of the 3 texts."
    expect(status).to_contain_text(re.compile(f"Cancelled after 2 of 3 texts.*{said}", re.DOTALL))
    rows = download_rows(page, "Download CSV", tmp_path)
    assert [row["Shares text with"] for row in rows] == ["b.txt", "a.txt", ""]
    assert "cancelled" in rows[2]["Note"] and said in rows[0]["Detail"]
    assert said in report(page, tmp_path)

    page.locator("#detect-results").locator("..").get_by_label("Clear").click()
    upload(
        page, "Or upload files", {"many.zip": archive(dict.fromkeys(map("{}.pdf".format, range(250)), pdf([ESSAY])))}
    )
    press(page, "Check text")
    expect(page.get_by_text(re.compile(r"Reading file \d"))).to_be_visible()
    press(page, "Cancel")
    expect(status).to_have_text("Cancelled while the files were being read. No text was checked.")


def test_a_sort_outlasts_a_filter_and_names_stay_whole(page):
    page.set_viewport_size({"width": 1280, "height": 900})
    names = ["abernathymaximilian", "kowalczykowskatheodora", "zhangwei"]
    open_tab(page, "Class")
    texts = ["Too short.", ESSAY, "Short too."]
    drop(page, {f"{names[n]}_10{n}_456{n}_Persuasive_Essay_final.txt": texts[n] for n in range(3)})
    wait_for_class(page, 3)
    for _ in range(2):
        page.locator("#class th", has_text="Student").click()
    expect(cells(page, "Student")).to_have_text(names[::-1])
    page.get_by_label("Not scored", exact=True).check()
    expect(cells(page, "Student")).to_have_text([names[2], names[0]])
    page.get_by_label("All", exact=True).check()
    expect(cells(page, "Student")).to_have_text(names[::-1])
    broken = """table => [...table.querySelectorAll("td > *")].flatMap((cell) => [...cell.childNodes]).flatMap((node) =>
        [...(node.data ?? "").matchAll(/[a-z]+/gi)].filter((word) => {
            const range = new Range();
            range.setStart(node, word.index);
            range.setEnd(node, word.index + word[0].length);
            return range.getClientRects().length > 1;
        }).map((word) => word[0]))"""
    for width in (1280, 900):
        page.set_viewport_size({"width": width, "height": 900})
        page.wait_for_function("[...document.querySelectorAll('.rows')].every((r) => r.scrollWidth <= r.clientWidth)")
        assert page.locator("#class .results-table").evaluate(broken) == []


def test_the_chosen_rate_outlasts_a_change_of_calibration(page, shipped_detector, tmp_path):
    references = {"own": [prose("human", seed) for seed in range(19)]}
    shipped_detector.refit(references, false_alarm_rate=0.1).calibration.save(tmp_path / "own.json")
    own, title = (tmp_path / "own.json").read_bytes(), page.get_by_role("button", name="Settings:")
    open_settings(page)
    choose_file(page, "Load calibration", "own.json", own)
    expect(page.locator(".toast-body")).to_contain_text("too few texts for 1% false alarms. The rate is now 5%")
    press(page, "Use the built-in one")
    expect(title).to_contain_text("5% false alarms, built-in calibration")
    choose_file(page, "Load calibration", "again.json", own)
    expect(title).to_contain_text("5% false alarms, your own calibration")
