import csv
import re
import zipfile
from pathlib import Path

from gradio.utils import get_upload_folder
from playwright.sync_api import expect

from tests.documents.builders import archive
from tests.documents.downloads import AUTHORS, OUTCOMES, TEMPLATE, class_download
from tests.pages.test_browser import MARKUP, download, open_tab, press, upload
from tests.pages.test_change_tabs import TWO_VOICES
from tests.synthetic import prose
from tests.writers.corpus import essay

ANSWERS = f"Al;{prose('human', 3)};{prose('human', 1)}\n{MARKUP};No;{prose('human', 2, 7)}\n"
FORM = f"Answers\n\nName;Why?;How?\n{ANSWERS}".encode()


def drop(page, name, content):
    page.locator("#class input[type=file]").first.set_input_files({"name": name, "mimeType": "", "buffer": content})


def column(page, number):
    return page.locator(f"#class-results [data-col='{number}']")


def rows(page):
    cells = [[text.strip() for text in column(page, number).all_inner_texts()] for number in range(7)]
    return [
        dict(zip(["#", "Student", "Verdict", "Score", "Words", "Note", "File"], row, strict=True))
        for row in zip(*cells, strict=True)
    ]


def wait_for_reports(page):
    expect(page.get_by_role("button", name="Download all reports")).to_be_visible()
    expect(page.get_by_role("button", name="Check class")).to_be_enabled()


def test_each_layout_gives_every_student_the_right_row(page, app_url, tmp_path):
    open_tab(page, "Class")
    for layout, authors in AUTHORS.items():
        name = f"{tmp_path.parent.name}-{layout}.zip"
        drop(page, name, class_download(layout))
        expect(column(page, 1).get_by_text(authors[0], exact=True)).to_be_visible()
        wait_for_reports(page)
        expect(column(page, 1)).to_have_count(6)
        shown = rows(page)
        for author, outcome in zip(authors, OUTCOMES, strict=True):
            (row,) = (row for row in shown if row["Words"] == str(outcome) or str(outcome) in row["Note"])
            assert re.sub(r" \(\d+\)", "", row["Student"]) == author
        assert list(Path(get_upload_folder()).glob(f"*/{name}")) == []
    results = page.locator("#class-results")
    expect(results.locator(".overview")).to_contain_text("among 4 honest texts is 4%")
    expect(results.locator(".repeated")).to_contain_text(TEMPLATE)

    page.get_by_label("Not scored", exact=True).check()
    expect(column(page, 1)).to_have_count(2)
    page.get_by_label("Hide names").check()
    expect(column(page, 1)).to_have_text([re.compile(r"Student \d")] * 2)
    with zipfile.ZipFile(download(page, "Download all reports", tmp_path)) as reports:
        assert sum(name.endswith(".html") for name in reports.namelist()) == 7
        assert not any(b"Ann Ash" in reports.read(name) for name in reports.namelist())

    other = page.context.new_page()
    other.goto(app_url)
    open_tab(other, "Class")
    press(other, "Check class")
    expect(other.locator(".toast-body")).to_contain_text("no submissions")


def test_an_essay_opens_with_its_style_change_and_is_checked_again_at_another_rate(page, tmp_path):
    open_tab(page, "Class")
    drop(page, "a.txt", TWO_VOICES.encode())
    wait_for_reports(page)
    page.locator("#class").get_by_label("False-alarm rate").click()
    page.get_by_role("option", name="5%", exact=True).click()
    press(page, "Check class")
    expect(page.locator(".overview")).to_contain_text("At a 5% false-alarm rate")
    wait_for_reports(page)
    column(page, 1).first.click()
    expect(page.locator(".style-note")).to_contain_text("The style changes")
    expect(page.locator(".passages")).to_contain_text(re.compile(r"style changes\s*Furthermore, a growing"))
    assert "set for 5% false alarms" in download(page, "Download this student's report", tmp_path).read_text()


def test_a_second_zip_compares_each_student_with_their_earlier_work(page, tmp_path):
    name = f"{tmp_path.parent.name}-earlier.zip"
    open_tab(page, "Class")
    page.get_by_role("button", name="Compare with earlier work").click()
    upload(page, "Earlier downloads or files", {name: archive({"ashal_1_901_a.txt": essay(1, 0)})})
    drop(page, "new.zip", archive({"ashal_1_902_a.txt": essay(1, 1, 12), "libo_2_903_a.txt": essay(2, 1, 12)}))
    expect(page.locator(".overview")).to_contain_text("0 of 1 compared")
    wait_for_reports(page)
    assert list(Path(get_upload_folder()).glob(f"*/{name}")) == []
    column(page, 3).get_by_text("Not unusual").click()
    expect(page.locator(".baseline")).to_contain_text("330 words in: ashal_1_901_a.txt")
    press(page, "Forget the earlier work")
    expect(page.locator("#class-earlier")).to_contain_text("Add the downloads")
    press(page, "Check class")
    expect(page.locator(".overview")).not_to_contain_text("compared")


def test_the_text_column_is_chosen_in_class_and_in_detect(page, tmp_path):
    def choose():
        page.get_by_label("Text column").locator("visible=true").click()
        expect(page.get_by_role("option")).to_have_text([re.compile(name) for name in ("why", "how")])
        page.get_by_role("option", name="how?").click()

    upload(page, "Or upload files", {"form.csv": FORM})
    choose()
    press(page, "Check text")
    expect(page.locator("#detect-results .notice").first).to_contain_text(re.compile(r"2 texts: \d flagged\."))

    open_tab(page, "Class")
    drop(page, "form.csv", FORM)
    wait_for_reports(page)
    choose()
    press(page, "Check class")
    expect(page.locator(".overview")).to_contain_text("2 submissions")
    wait_for_reports(page)
    saved = csv.DictReader(download(page, "Download CSV", tmp_path).read_text(encoding="utf-8-sig").splitlines())
    assert [(row["Student"], row["Words"]) for row in saved] == [("Al", "66"), (MARKUP, "77")]
    expect(page.locator("#injected")).to_have_count(0)
