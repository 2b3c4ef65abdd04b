"""What the Class and Course tabs keep, and what they hand out, when a teacher does things in any order."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from lusr_core.courses.course import Course
from lusr_core.courses.shelf import Shelf
from tests.courses.test_course import VERSION_1
from tests.courses.test_records import damage, record
from tests.documents.builders import archive
from tests.pages.driving import (
    cells,
    choose,
    download,
    download_rows,
    drop,
    open_settings,
    open_tab,
    press,
    wait_for_class,
)
from tests.pages.test_course_tab import ask, drop_class, keep, name, open_panel
from tests.writers.corpus import essay


@pytest.fixture
def folder(app_url, tmp_path_factory):
    """That of the app's courses. It is left empty."""
    (found,) = tmp_path_factory.getbasetemp().glob("courses[0-9]")
    yield found
    for path in found.glob("*.lusr"):
        path.unlink()


def copy_of_version_1(folder, name):
    course = Course(shutil.copy(VERSION_1, folder / f"{name}.lusr"))
    course.rename(name)
    return course


def open_row(page, index):
    student, assignment = (cells(page, each).nth(index).inner_text() for each in ("Student", "Assignment"))
    cells(page, "Student").nth(index).click()
    expect(page.locator(".term h3")).to_contain_text(student)
    expect(page.locator(".term .opened")).to_contain_text(assignment)


def test_only_what_was_dropped_is_kept_and_the_record_can_be_put_right(page, folder):
    history = copy_of_version_1(folder, "History")
    before = record(history)
    open_settings(page)
    page.get_by_label("The assignment's prompt").fill("Another prompt.")
    open_panel(page, "History", "Two")
    page.get_by_label("Leave out text that repeats").uncheck()
    drop_class(page, {"foxcy_7_907_a.txt": essay(7, 0, 6), "oakdi_8_908_a.txt": essay(8, 0, 6)})
    name(page, "Course", "Art")
    keep(page, "in the new course Art?")
    art = Shelf(folder).courses()["Art"]
    assert (record(art), record(history)) == ([("Two", "foxcy", "7"), ("Two", "oakdi", "8")], before)
    assert len(list(folder.glob("*.lusr"))) == 2
    assert (art.assignments()[0].prompt, art.assignments()[0].leave_out_repeated) == ("Another prompt.", False)

    name(page, "Course", "History")
    drop(page, {"Ann Ash essay.txt": essay(1, 7, 6)})
    wait_for_class(page, 1)
    ask(page, "No student is named by 1 file")
    history.rename_student(history.students()[1].id, "Bo Li")
    press(page, "Yes, keep")
    expect(page.locator("#class-course")).to_contain_text("Nothing was kept. This result is out of date.")
    keep(page, "Add 1 submission to Two in History?")
    assert history.assignments()[1].prompt == "Discuss."

    open_tab(page, "Course")
    choose(page, "Kept course", "History")
    expect(cells(page, "Student")).to_have_count(5)
    open_row(page, 4)
    page.get_by_role("button", name="Correct the record").click()
    choose(page, "Whose is it?", "ashann")
    press(page, "Join this whole record to theirs")
    expect(page.locator(".term blockquote")).to_have_count(3)
    page.get_by_label("This student's name").fill("Ann Ash")
    press(page, "Rename the student")
    expect(page.locator(".term h3")).to_contain_text("Ann Ash")
    name(page, "Move it to", "Three")
    press(page, "Move the submission")
    expect(page.locator(".term .opened")).to_contain_text("Three")
    assert record(history)[4] == ("Three", "Ann Ash", "1")
    choose(page, "Whose is it?", "Bo Li")
    press(page, "Give them this submission")
    expect(page.locator(".term h3")).to_contain_text("Bo Li")
    page.get_by_label("Erase its text").check()
    press(page, "Remove the submission")
    expect(cells(page, "Student")).to_have_text(["Ann Ash", "Bo Li"] * 2)

    choose(page, "Show assignment", "Two")
    page.get_by_role("button", name="Its prompt and settings").click()
    expect(page.get_by_label("Prompt of this assignment")).to_have_value("Discuss.")
    page.get_by_label("False alarms, in percent").fill("5")
    press(page, "Save the settings")
    expect(page.locator("#course-results")).to_contain_text("Saved the settings")
    press(page, "Check again")
    expect(page.locator("#course-results")).to_contain_text("Checked 1 assignment again")
    assert history.submissions("Two")[0].checks[0].detection.false_alarm_rate == 0.05


def test_nothing_typed_is_lost_or_saved_in_the_wrong_place(page, folder):
    art, history = copy_of_version_1(folder, "Art"), copy_of_version_1(folder, "History")
    broken = copy_of_version_1(folder, "Latin").path
    damage(broken, broken.read_bytes().index(b"A response.") // 4096)
    open_tab(page, "Course")
    open_row(page, 0)
    note = page.get_by_label("Your note")
    note.fill("Typed, and never saved.")
    open_row(page, 1)
    expect(note).to_have_value("")
    first, second = art.submissions()[:2]
    assert first.note == "Typed, and never saved."

    art.decide(second.id, "closed", "From another tab.")
    note.fill("From this tab.")
    press(page, "Save the decision")
    expect(note).to_have_value("From another tab.\nFrom this tab.")
    assert art.submissions()[1].note == "From another tab."
    press(page, "Save the decision")
    expect(page.locator(".term")).to_contain_text("From this tab.")
    assert art.submissions()[1].decision == ("closed", "From another tab.\nFrom this tab.", "")

    untouched = history.submissions()
    art.delete()
    note.fill("For a course that is gone.")
    press(page, "Save the decision")
    expect(page.locator(".toast-body", has_text="may have been deleted")).to_be_visible()
    choose(page, "Kept course", "Latin")
    expect(page.locator("#course-results")).to_contain_text("You had typed: For a course that is gone.")
    assert history.submissions() == untouched

    expect(page.locator("#course-results")).to_contain_text("The course Latin is damaged")
    held = []
    page.route("**/queue/join*", lambda route: route.continue_() if held else held.append(route))
    choose(page, "Kept course", "History")
    choose(page, "Kept course", "Latin")
    held[0].continue_()
    page.wait_for_timeout(500)
    expect(page.locator("#course-results")).to_contain_text("The course Latin is damaged")
    expect(page.get_by_label("Kept course")).to_have_value("Latin")
    choose(page, "Kept course", "History")
    expect(page.locator("#course .overview")).to_contain_text("History")


def test_hidden_names_stay_hidden_in_the_course_and_a_student_s_page_names_no_classmate(page, folder, tmp_path):
    files = {
        "tanakaaiko_1005_901_a.txt": f"Aiko Tanaka\n\n{essay(1, 0, 8)}",
        "okaforchidi_1006_902_a.txt": f"Chidi Okafor\n\nI thank Aiko. {essay(1, 0, 8)}",
    }
    names = re.compile(r"aiko|tanaka|chidi|okafor|\b100[56]\b", re.IGNORECASE)
    open_tab(page, "Class")
    drop_class(page, files, "Aiko Tanaka.zip")
    assert {row["Assignment"] for row in download_rows(page, "Download CSV", tmp_path)} == {""}
    open_panel(page, "Year 9", "Aiko's resit")
    keep(page, "Add 2 submissions")
    (course,) = Shelf(folder).courses().values()
    course.decide(course.submissions()[0].id, "referred", "Spoke with Chidi.")

    open_tab(page, "Course")
    open_row(page, 0)
    expect(page.locator("#course .shared-pairs")).to_contain_text("tanakaaiko")
    report = download(page, "Download this student's report", tmp_path).read_text(encoding="utf-8")
    assert {found.lower() for found in names.findall(report)} <= {"chidi", "okafor", "1006"} and "Chidi" in report

    page.locator("#course").get_by_label("Hide names").check()
    expect(page.locator(".term h3")).to_contain_text(re.compile(r"Student \d"))
    page.get_by_label("Your note").fill("Then with the family.")
    press(page, "Save the decision")
    expect(page.locator(".term")).to_contain_text("Then with the family.")
    assert course.submissions()[0].note == "Spoke with Chidi.\nThen with the family."
    typed = page.locator("#course :is(input, textarea)").evaluate_all("(boxes) => boxes.map((box) => box.value)")
    assert not names.findall(page.locator("#course").inner_html() + " ".join(typed))
    for button in ("Download this student's report", "Download the record"):
        path = download(page, button, tmp_path)
        assert not names.findall(path.name + path.read_text(encoding="utf-8"))
    press(page, "Export the course")
    expect(page.locator(".toast-body", has_text="Clear Hide names")).to_be_visible()
    open_tab(page, "Class")
    expect(page.locator("#class").get_by_label("Hide names")).to_be_checked()
    expect(cells(page, "Student")).to_have_text([re.compile(r"Student \d")] * 2)


def test_a_cancel_while_reading_says_so(page):
    open_tab(page, "Class")
    for count in (1, 2):
        drop(page, {f"{count}.txt": essay(count, 0, 6)})
        wait_for_class(page, count)
    expect(page.locator("#class-results")).to_contain_text("Added 1 submission")
    drop(page, {"many.zip": archive({f"{n}.html": "<p>Text</p>" * 300 for n in range(3000)})})
    expect(page.locator("#class")).to_contain_text("Reading file")
    press(page, "Cancel")
    expect(page.locator("#class-results")).to_contain_text("Cancelled while reading")
    expect(page.locator("#class-results")).not_to_contain_text("Added 1 submission")
