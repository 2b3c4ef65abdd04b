import os
import re
import shutil
import sys
import time
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from lusr_core import ZeroShotDetector
from lusr_core.courses.course import Course
from tests.courses.test_course import VERSION_1
from tests.documents.builders import archive
from tests.pages.driving import (
    MARKUP,
    cells,
    choose_file,
    download,
    download_rows,
    drop,
    open_settings,
    open_tab,
    owner_context,
    press,
    wait_for_class,
)
from tests.server import serving
from tests.synthetic import prose
from tests.writers.corpus import essay


def name(page, label, text):
    box = page.get_by_label(label, exact=True).locator("visible=true")
    box.fill(text)
    box.blur()


def open_panel(page, course, assignment):
    open_tab(page, "Class")
    page.get_by_role("button", name="Keep it in a course").click()
    name(page, "Course", course)
    name(page, "Assignment", assignment)


def drop_class(page, files, zip_name="submissions.zip"):
    drop(page, {zip_name: archive(files)})
    expect(cells(page, "File").get_by_text(next(iter(files)))).to_be_visible()
    wait_for_class(page, len(files))


def ask(page, question):
    press(page, "Keep in the course")
    expect(page.locator(".filing")).to_contain_text(question)


def keep(page, question):
    ask(page, question)
    page.get_by_role("button", name="Yes, keep").dblclick()
    expect(page.locator("#class-course")).to_contain_text(re.compile(r"Kept .* in .*, with [1-9]"))


def test_a_course_is_kept_decided_exported_and_deleted(page, tmp_path):
    open_panel(page, MARKUP, "One")
    drop_class(page, {"ashal_1_901_a.txt": essay(1, 0), "libo_2_902_a.txt": essay(2, 0, 12)})
    keep(page, f"Add 2 submissions to One, a new assignment, in the new course {MARKUP}?")
    drop_class(page, {"ashal_1_903_a.txt": essay(1, 1, 12), "libo_2_904_a.txt": essay(1, 0, 12)})
    ask(page, "so this is late work, and a second submission for 2 students")
    name(page, "Assignment", "Two")
    expect(page.get_by_role("button", name="Yes, keep")).to_be_hidden()
    keep(page, "Add 2 submissions to Two, a new assignment")
    expect(page.locator("#class .overview")).to_contain_text("of 1 compared")
    verdicts = sorted(cells(page, "Verdict").all_inner_texts())

    page.reload()
    open_tab(page, "Course")
    expect(page.locator("#course .overview")).to_contain_text(f"{MARKUP} 2 assignments, 2 students, 4 submissions")
    assert sorted(cells(page, "Verdict").all_inner_texts()[2:]) == verdicts
    cells(page, "Note").get_by_text("shares 132 words").click()
    expect(page.locator(".term blockquote")).to_have_count(2)
    expect(page.locator("#course .shared-pairs")).to_contain_text("One/submissions.zip/ashal")
    page.get_by_label("Talking with the student").check()
    page.get_by_label("The student's response").fill(MARKUP)
    press(page, "Save the decision")
    expect(page.locator(".term")).to_contain_text(f"The student: {MARKUP}")
    last = download_rows(page, "Download the record", tmp_path)[-1]
    assert (last["Student id"], last["Assignment"], last["Status"]) == ("2", "Two", "Talking with the student")
    press(page, "Check again")
    expect(page.locator("#course-results")).to_contain_text("Checked 2 assignments again")
    exported = download(page, "Export the course", tmp_path)
    assert Course(exported).submissions()[-1].response == MARKUP

    page.get_by_role("button", name="Delete for good").click()
    page.get_by_label("Name of the course or the assignment").fill(MARKUP)
    press(page, "Delete")
    expect(page.locator("#course-results")).to_contain_text("Keep a course through the term")
    expect(page.locator("#injected")).to_have_count(0)


def test_behind_a_proxy_no_visitor_sees_another_s_course(browser, app_url):
    def visitor(context):
        page = context.new_page()
        page.goto(app_url)
        open_tab(page, "Course")
        return page

    proxied = {"extra_http_headers": {"X-Forwarded-For": "127.0.0.1"}}
    with browser.new_context(**proxied) as own, browser.new_context(**proxied) as other:
        page = visitor(own)
        choose_file(page, "Open an exported course", "course.lusr", VERSION_1.read_bytes())
        expect(page.locator("#course .overview")).to_contain_text("History 9")
        expect(visitor(own).locator("#course .overview")).to_contain_text("History 9")
        expect(visitor(other).locator("#course-results")).to_contain_text("Keep a course through the term")


@pytest.fixture
def own_server(tiny_weights, tmp_path):
    """Files expire after four seconds."""
    (tmp_path / "courses").mkdir()
    shutil.copy(VERSION_1, tmp_path / "courses")
    settings = {
        "LUSR_COURSES": str(tmp_path / "courses"),
        "LUSR_FILE_SECONDS": "4",
        "GRADIO_TEMP_DIR": str(tmp_path / "files"),
    }
    command = [sys.executable, "-m", "lusr_core"]
    return lambda port=0: serving(command, port, ["--model", str(tiny_weights)], env=os.environ | settings)


def test_a_download_outlasts_the_timer_and_a_restart_is_told(browser, own_server, tiny_weights, tmp_path):
    detector = ZeroShotDetector.from_pretrained(tiny_weights)
    detector.calibrate([prose("human", seed) for seed in range(19)], false_alarm_rate=0.05)
    detector.calibration.save(tmp_path / "own.json")
    with owner_context(browser) as context:
        with own_server() as url:
            page = context.new_page()
            page.goto(url)
            open_settings(page)
            choose_file(page, "Load calibration", "own.json", (tmp_path / "own.json").read_bytes())
            expect(page.locator("#own-calibration")).to_contain_text("19 human texts")
            open_tab(page, "Class")
            page.get_by_label("Hide names").check()
            drop(page, {"a.txt": prose("human", 99)})
            wait_for_class(page, 1)
            rows = download_rows(page, "Download CSV", tmp_path)
            deadline = time.monotonic() + 60
            while list((tmp_path / "files").rglob("*.csv")):
                assert time.monotonic() < deadline, "the file did not expire"
                time.sleep(0.2)
            assert download_rows(page, "Download CSV", tmp_path) == rows
        with own_server(urlsplit(url).port):
            open_tab(page, "Detect")
            press(page, "Check text")
            expect(page.locator(".toast-body", has_text="calibration was lost")).to_be_visible()
            press(page, "Use the built-in one")
            expect(page.locator("#own-calibration")).to_be_hidden()
            open_tab(page, "Class")
            drop(page, {"class.zip": archive({f"{who}_a.txt": essay(who, 0, 6) for who in ("ash_1_901", "li_2_902")})})
            expect(cells(page, "Student")).to_have_text([re.compile(r"Student \d")] * 2)
            open_tab(page, "Course")
            expect(page.locator("#course .overview")).to_contain_text(re.compile("History 9.*4 submissions", re.DOTALL))
