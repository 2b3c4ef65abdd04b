import re
import zipfile
from pathlib import Path

from gradio.utils import get_upload_folder
from playwright.sync_api import expect

from tests.documents.builders import archive, pdf_of
from tests.documents.downloads import AUTHORS, OUTCOMES, TEMPLATE, class_download
from tests.pages.driving import (
    MARKUP,
    TWO_VOICES,
    cells,
    choose,
    download,
    download_rows,
    drop,
    open_settings,
    open_tab,
    press,
    upload,
    wait_for_class,
)
from tests.synthetic import prose
from tests.writers.corpus import essay

ANSWERS = f"Al;{prose('human', 3)};{prose('human', 1)}\n{MARKUP};No;{prose('human', 2, 7)}\n"
FORM = f"Answers\n\nName;Why?;How?\n{ANSWERS}".encode()
DATA = "trial,mass,colour\n1,2.5,red\n2,2.7,blue\n3,2.2,red\n"


def test_each_layout_gives_every_student_the_right_row(page, app_url, tmp_path):
    open_tab(page, "Class")
    for layout, authors in AUTHORS.items():
        name = f"{tmp_path.parent.name}-{layout}.zip"
        drop(page, {name: class_download(layout)})
        expect(cells(page, "Student").get_by_text(authors[0], exact=True)).to_be_visible()
        wait_for_class(page, 6)
        shown = list(zip(*(cells(page, each).all_inner_texts() for each in ("Student", "Words", "Note")), strict=True))
        for author, outcome in zip(authors, OUTCOMES, strict=True):
            (student,) = (student for student, words, note in shown if words == str(outcome) or str(outcome) in note)
            assert re.sub(r" \(\d+\)", "", student) == author
        assert list(Path(get_upload_folder()).glob(f"*/{name}")) == []
    results = page.locator("#class-results")
    expect(results.locator(".overview")).to_contain_text("among 4 honest texts is 4%")
    expect(results.locator(".repeated")).to_contain_text(TEMPLATE)

    page.get_by_label("Not scored", exact=True).check()
    expect(cells(page, "Student")).to_have_count(2)
    page.locator("#class").get_by_label("Hide names").check()
    expect(cells(page, "Student")).to_have_text([re.compile(r"Student \d")] * 2)
    with zipfile.ZipFile(download(page, "Download all reports", tmp_path)) as reports:
        assert sum(name.endswith(".html") for name in reports.namelist()) == 7
        assert not any(b"Ann Ash" in reports.read(name) for name in reports.namelist())
    page.get_by_label("Leave out text that repeats").uncheck()
    expect(results.locator(".out-of-date")).to_be_visible()

    other = page.context.new_page()
    other.goto(app_url)
    open_tab(other, "Class")
    press(other, "Check class")
    expect(other.locator(".toast-body")).to_contain_text("no submissions")


def test_an_essay_opens_with_its_style_change_and_goes_to_another_tab(page, tmp_path):
    open_tab(page, "Class")
    drop(page, {"a.txt": TWO_VOICES})
    wait_for_class(page, 1)
    open_settings(page)
    choose(page, "False-alarm rate", "5%")
    expect(page.get_by_role("button", name="Download all reports")).to_be_hidden()
    press(page, "Check class")
    expect(page.locator("#class .overview")).to_contain_text("At a 5% false-alarm rate")
    wait_for_class(page, 1)
    cells(page, "Student").first.click()
    expect(page.locator(".style-note")).to_contain_text("The style changes")
    expect(page.locator(".passages")).to_contain_text(re.compile(r"style changes\s*Furthermore, a growing"))
    assert "set for 5% false alarms" in download(page, "Download this student's report", tmp_path).read_text()
    open_tab(page, "Style changes")
    page.get_by_label("Use the open document").locator("visible=true").check()
    press(page, "Find changes")
    expect(page.locator("#changes-results .verdict")).to_contain_text("a.txt")


def test_earlier_work_is_paired_added_to_and_forgotten(page, tmp_path):
    def add_earlier(name, files, held):
        upload(page, "Earlier downloads or files", {name: archive(files)})
        press(page, "Check class")
        expect(page.locator("#class-earlier")).to_contain_text(held)
        wait_for_class(page, 2)

    name = f"{tmp_path.parent.name}-earlier.zip"
    open_tab(page, "Class")
    files = {"oakal_1_902_a.txt": essay(1, 1, 12), "Bo Li_7_assignsubmission_file/a.txt": essay(2, 1, 12)}
    drop(page, {"new.zip": archive(files)})
    wait_for_class(page, 2)
    page.locator("#class").get_by_label("Hide names").check()
    page.get_by_role("button", name="Compare with earlier work").click()
    add_earlier("scan.zip", {"oakal_1_900_a.pdf": pdf_of([[]])}, "1 more could not be read")
    expect(cells(page, "Earlier work")).to_have_text(["Not compared"] * 2)
    expect(page.locator("body")).not_to_contain_text("oakal")
    page.locator("#class").get_by_label("Hide names").uncheck()

    add_earlier(
        name, {"ashal_1_901_a.txt": essay(1, 0), "Bo Li_5_assignsubmission_file/a.txt": essay(2, 2, 15)}, "Holding 2"
    )
    add_earlier(name, {"Bo Li_6_assignsubmission_file/a.txt": essay(2, 3, 15)}, "Holding 3")
    expect(page.locator("#class .overview")).to_contain_text("of 2 compared")
    assert list(Path(get_upload_folder()).glob(f"*/{name}")) == []
    cells(page, "Student").get_by_text("oakal").click()
    expect(page.locator(".baseline")).to_contain_text("330 words in: ashal_1_901_a.txt")
    press(page, "Forget the earlier work")
    expect(page.locator(".out-of-date")).to_be_visible()
    press(page, "Check class")
    expect(page.locator("#class .overview")).not_to_contain_text("compared")


def test_the_text_column_is_chosen_in_class_and_in_detect(page, tmp_path):
    upload(page, "Or upload files", {"form.csv": FORM})
    choose(page, "Text column", "how?")
    press(page, "Check text")
    expect(page.locator("#detect-results .block.status")).to_contain_text(re.compile(r"2 texts: \d flagged\."))

    open_tab(page, "Class")
    drop(page, {"form.csv": FORM})
    wait_for_class(page, 1)
    choose(page, "Text column", "how?")
    press(page, "Check class")
    wait_for_class(page, 2)
    saved = download_rows(page, "Download CSV", tmp_path)
    assert [(row["Student"], row["Words"]) for row in saved] == [("Al", "66"), (MARKUP, "77")]
    expect(page.locator("#injected")).to_have_count(0)


def test_late_work_joins_data_is_one_row_and_the_next_class_stands_alone(page):
    open_tab(page, "Class")
    files = {"Al Ash - Lab.txt": essay(1, 0, 8), "Bo Li - Lab.txt": essay(2, 0, 8), "results.csv": DATA}
    drop(page, {"lab.zip": archive(files)})
    wait_for_class(page, 3)
    expect(cells(page, "Note").filter(has_text="a table of data")).to_have_count(1)
    drop(page, {"Cy Fox - Lab.txt": essay(2, 0, 8)})
    wait_for_class(page, 4)
    expect(page.locator("#class .shared-pairs")).to_contain_text(
        re.compile(r"Bo Li, .* and Cy Fox, .* share \d+ words")
    )
    page.get_by_label("Unlike earlier work").check()
    expect(page.locator("#class .results-table")).to_contain_text("No submission fits")
    drop(page, {"next.zip": archive({"a.txt": essay(3, 0, 6), "b.txt": essay(4, 0, 6)})})
    wait_for_class(page, 2)
    expect(cells(page, "Student")).to_have_count(2)
    press(page, "Start a new class")
    expect(page.locator("#class-results")).to_contain_text("Check a whole class")


def test_hidden_names_are_nowhere_and_a_student_has_one_number(page, tmp_path):
    files = {f"ashann_1_90{n}_a.txt": f"Ann Ash\n\n{essay(1, n, 8)}" for n in (1, 2)}
    open_tab(page, "Class")
    drop(page, {"class.zip": archive(files | {"libo_2_903_a.txt": f"Bo Li\n\n{essay(1, 1, 8)}"})})
    wait_for_class(page, 3)
    cells(page, "Student").get_by_text("ashann").first.click()
    page.locator("#class").get_by_label("Hide names").check()
    names = re.compile("Ann|ashann|Bo Li|libo")
    assert not names.search(page.locator("#class-results").inner_text())
    expect(page.locator(".style-note")).to_be_visible()
    expect(page.locator("#class .passages")).to_contain_text("\u2592\u2592\u2592 \u2592\u2592\u2592")
    assert not names.search(page.locator("#class-results").inner_text())
    students = sorted(cells(page, "Student").all_inner_texts())
    assert students in (["Student 1", "Student 1", "Student 2"], ["Student 1", "Student 2", "Student 2"])
    assert [row["Student"] for row in download_rows(page, "Download CSV", tmp_path)] == students
    with zipfile.ZipFile(download(page, "Download all reports", tmp_path)) as reports:
        assert [name for name in reports.namelist() if names.search(name + reports.read(name).decode())] == []
