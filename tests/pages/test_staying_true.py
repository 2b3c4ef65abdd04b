"""The page never shows what is no longer true, and its work can be stopped."""

import random
import re

import pytest
from playwright.sync_api import expect
from pypdfium2 import PdfDocument

from lusr_core import Examiner
from lusr_core.report.document_files import document_page
from lusr_core.report.wording import headline
from tests.documents.builders import archive, pdf
from tests.pages.driving import (
    TWO_VOICES,
    cells,
    choose,
    choose_file,
    download,
    drop,
    open_settings,
    open_tab,
    press,
    upload,
    wait_for_class,
)
from tests.synthetic import ESSAY, prose


def test_one_calibration_and_one_prompt_judge_in_every_tab(page, shipped_detector, tmp_path):
    own = shipped_detector.refit(
        {"own": [prose("human", seed) for seed in range(19)]}, false_alarm_rate=0.05
    ).calibration
    own.save(tmp_path / "own.json")
    prompt = " ".join(ESSAY.split()[:30])
    expected = shipped_detector.with_calibration(own).score(ESSAY, prompt=prompt)
    open_settings(page)
    choose_file(page, "Load calibration", "own.json", (tmp_path / "own.json").read_bytes())
    expect(page.locator("#own-calibration")).to_contain_text("19 human texts")
    page.get_by_label("The assignment's prompt").fill(prompt)
    press(page, "Check text")
    verdict = re.compile(f"{expected.words} words.*{headline(expected)}.*{expected.score:.3f}.*{own.hash}", re.DOTALL)
    expect(page.locator("#detect-results .verdict")).to_contain_text(verdict)
    assert verdict.search(download(page, "Download the report", tmp_path).read_text(encoding="utf-8"))
    open_tab(page, "Class")
    drop(page, {"a.txt": ESSAY})
    wait_for_class(page, 1)
    cells(page, "Student").click()
    expect(page.locator("#class .verdict")).to_contain_text(verdict)
    open_tab(page, "Style changes")
    press(page, "Find changes")
    expect(page.locator("#changes-results")).to_contain_text(own.hash)


def test_a_result_is_marked_when_its_text_or_rate_changes_and_a_pasted_text_comes_first(page):
    stale = page.locator("#detect-results .out-of-date")
    upload(page, "Or upload files", {"a.txt": ESSAY, "b.txt": TWO_VOICES})
    expect(page.get_by_label("Text to check")).to_have_value("")
    press(page, "Check text")
    expect(page.get_by_role("button", name="Download CSV")).to_be_visible()
    open_settings(page)
    choose(page, "False-alarm rate", "5%")
    expect(stale).to_be_visible()
    expect(page.get_by_role("button", name=re.compile("Download (CSV|the report)"))).to_have_count(0)
    choose(page, "False-alarm rate", "1%")
    expect(stale).to_be_hidden()
    page.get_by_label("Text to check").fill("Too short.")
    expect(stale).to_be_visible()
    press(page, "Check text")
    expect(page.locator(".verdict")).to_contain_text("Pasted text")
    expect(stale).to_be_hidden()


def test_a_strict_rate_names_the_lengths_that_it_falls_back_on(page, shipped_detector, tmp_path):
    """Nineteen short references support 5%, and only nine are as long as the text."""
    references = [prose("human", seed, 8 if seed < 9 else 5) for seed in range(19)]
    own = shipped_detector.refit({"own": references}, false_alarm_rate=0.1).calibration
    short, long = own.bands
    bands = [
        short.model_copy(update={"populations": {"own": [0.0] * 18 + [1.0]}}),
        long.model_copy(update={"populations": {"own": [0.0] * 9}}),
    ]
    own.model_copy(update={"bands": bands}).save(tmp_path / "own.json")
    open_settings(page)
    choose_file(page, "Load calibration", "own.json", (tmp_path / "own.json").read_bytes())
    expect(page.locator("#own-calibration")).to_contain_text("19 human texts")
    choose(page, "False-alarm rate", "10%")
    press(page, "Check text")
    expect(page.locator(".verdict")).to_contain_text(
        re.compile("machine-written.*9 human texts of 80 words or more", re.DOTALL)
    )
    choose(page, "False-alarm rate", "5%")
    press(page, "Check text")
    expect(page.locator(".verdict")).to_contain_text(
        re.compile("Inconclusive.*19 human texts of 50 to 79 words", re.DOTALL)
    )


def test_the_slider_counts_even_if_it_is_moved_during_a_run(page):
    open_tab(page, "Style changes")
    upload(page, "Or upload files", {f"{n}.txt": prose("human", n, 30) for n in range(4)})
    press(page, "Find changes")
    expect(page.get_by_text(re.compile(r"Reading text \d of 4"))).to_be_visible()
    page.get_by_label("number input for Sensitivity").fill("20")
    expect(page.get_by_role("button", name="Find changes")).to_be_enabled()
    expect(page.locator("#changes-results .verdict")).to_contain_text("about 20%")


@pytest.mark.parametrize(
    ("box", "button"), [("Or upload files", "Check text"), ("Essays known to be", "Make calibration")]
)
def test_cancel_stops_the_reading_of_files(page, box, button):
    long_pdf = pdf([" ".join(random.Random(0).choices(ESSAY.split(), k=3000))])
    open_settings(page)
    page.get_by_text("Calibrate on your own").click()
    upload(page, box, {"many.zip": archive({f"{n}.pdf": long_pdf for n in range(250)})})
    press(page, button)
    expect(page.get_by_text(re.compile(r"Reading file \d"))).to_be_visible()
    press(page, "Cancel")
    expect(page.get_by_role("button", name=button)).to_be_enabled()
    expect(page.locator(".verdict, .toast-body.error, #own-calibration:visible")).to_have_count(0)


def test_every_printed_sheet_has_the_title_and_its_number(browser, shipped_detector):
    title = 'Case "12" </style>'
    with browser.new_page() as page:
        page.set_content(
            document_page(
                Examiner(shipped_detector).examine(f"Ann Ash\n\n{prose('machine', 0, 80)}", changes=False), title
            )
        )
        sheets = [sheet.get_textpage().get_text_range() for sheet in PdfDocument(page.pdf())]
        assert "Ann Ash" not in " ".join(page.locator(".passage").all_inner_texts())
    assert title in sheets[1] and f"Page 2 of {len(sheets)}" in sheets[1]


@pytest.mark.parametrize("width", [1280, 390])
def test_the_table_fits_the_screen_and_the_result_comes_into_view(page, width):
    page.set_viewport_size({"width": width, "height": 700})
    upload(page, "Or upload files", {"x" * 150 + ".txt": ESSAY, "bad.txt": bytes(9)})
    press(page, "Check text")
    expect(cells(page, "Note").last).not_to_be_empty()
    assert page.locator(".results-table .rows").evaluate("rows => rows.scrollWidth <= rows.clientWidth")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    cells(page, "Document").last.click()
    expect(page.locator(".verdict", has_text="bad.txt")).to_be_in_viewport()
