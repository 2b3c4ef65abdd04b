import json
from pathlib import Path

from playwright.sync_api import expect

from tests.pages.driving import cells, choose, download, open_tab, press
from tests.pages.test_course_tab import drop_class, keep, open_panel
from tests.writers.corpus import essay

MIRRORS = Path(__file__).parents[2] / "corpora/mirrors/train/01.jsonl"
GENERATED = json.loads(MIRRORS.read_text(encoding="utf-8").splitlines()[0])["text"]


def policy(page, label):
    return page.get_by_role("radio", name=label, exact=True).locator("visible=true")


def test_a_policy_is_followed_at_once_kept_and_changed(page, tmp_path):
    open_panel(page, "Writing", "One")
    drop_class(page, {"ashal_1_901_a.txt": essay(1, 0), "libo_2_902_a.txt": GENERATED})
    scores = cells(page, "Score").all_inner_texts()
    cells(page, "Verdict").get_by_text("machine-written").click()
    expect(page.locator("#class .verdict")).to_contain_text("can get the same flag")
    policy(page, "Allowed").check()
    expect(page.locator("#class .verdict")).to_contain_text("This assignment allows polishing")
    expect(cells(page, "Score")).to_have_text(scores)
    report = download(page, "Download this student's report", tmp_path)
    assert "This assignment allows polishing" in report.read_text(encoding="utf-8")
    keep(page, "Add 2 submissions to One")

    open_tab(page, "Course")
    choose(page, "Kept course", "Writing")
    choose(page, "Show assignment", "One")
    expect(cells(page, "Student")).to_have_text(["libo", "ashal"])
    cells(page, "Student").first.click()
    expect(page.locator("#course .verdict")).to_contain_text("This assignment allows polishing")
    page.get_by_role("button", name="Its prompt and settings").click()
    policy(page, "Not allowed").check()
    press(page, "Save the settings")
    expect(page.locator("#course .verdict")).to_contain_text("This assignment does not allow polishing")

    open_tab(page, "Class")
    press(page, "Check class")
    expect(policy(page, "Not allowed")).to_be_checked()
    expect(page.locator("#class .overview")).to_contain_text("Polishing is not allowed")

    open_tab(page, "Course")
    page.get_by_role("button", name="Delete for good").click()
    page.get_by_label("Name of the course or the assignment").fill("Writing")
    press(page, "Delete")
    expect(page.locator("#course-results")).to_contain_text("Deleted Writing")
