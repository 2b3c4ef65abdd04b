import zipfile

from playwright.sync_api import expect

from tests.drafts.essay import ADDED, DRAFT, REWORDED, tracked_essay
from tests.pages.driving import MARKUP, cells, download, open_tab, press, upload
from tests.pages.test_course_tab import drop_class, keep, open_panel

FINAL = " ".join([*REWORDED, *ADDED])


def card(page):
    return page.locator(".drafts:visible")


def paste_draft(page, text):
    box = page.get_by_label("Or paste a draft").locator("visible=true")
    if not box.count():
        page.get_by_role("button", name="Compare with a draft").click()
    box.fill(text)


def test_a_student_shows_a_draft_and_takes_the_report(page, tmp_path):
    page.get_by_label("Text to check").first.fill(FINAL)
    press(page, "Check text")
    page.get_by_role("button", name="Compare with a draft").click()
    press(page, "Compare")
    expect(page.get_by_text("Add a draft first")).to_be_visible()
    paste_draft(page, " ".join([*DRAFT, MARKUP]))
    press(page, "Compare")
    expect(card(page).locator(".versions .added").first).to_have_text(ADDED[0])
    expect(card(page).locator(".versions .dropped")).to_have_text(MARKUP)
    assert "of the final text rewords it" in download(page, "Download the report", tmp_path).read_text()
    press(page, "Remove the added drafts")
    expect(card(page)).to_have_count(0)

    page.get_by_label("Text to check").first.fill("")
    upload(page, "Or upload files", {"essay.docx": tracked_essay()})
    press(page, "Check text")
    expect(card(page).locator(".versions .reworded")).to_have_text([DRAFT[0], REWORDED[0]])


def test_a_teacher_s_drafts_follow_a_submission_into_the_course(page, tmp_path):
    open_panel(page, "Drafts", "Pools")
    drop_class(page, {"ashal_1_901_a.txt": FINAL, "libo_2_902_a.txt": " ".join(DRAFT[::-1]).replace("town", "city")})
    cells(page, "File").get_by_text("ashal").click()
    expect(page.locator("#class .verdict")).to_contain_text("ashal")  # opening a row empties the box
    paste_draft(page, " ".join([*DRAFT, "Ashal wrote this."]))
    press(page, "Compare")
    expect(card(page)).to_contain_text("Ashal wrote this.")
    with zipfile.ZipFile(download(page, "Download all reports", tmp_path)) as reports:
        holders = [name for name in reports.namelist() if b"Compared with its draft" in reports.read(name)]
    assert len(holders) == 1
    assert "ashal" in holders[0]
    keep(page, "Add 2 submissions")
    drop_class(page, {"libo_2_903_b.txt": " ".join([*DRAFT[::-1], ADDED[1]])}, "late.zip")
    keep(page, "Add 1 submission")

    page.reload()
    open_tab(page, "Course")
    page.get_by_label("Kept course").click()
    page.get_by_role("option", name="Drafts", exact=True).click()
    expect(page.locator("#course .overview")).to_contain_text("Drafts")
    cells(page, "Student").get_by_text("libo").last.click()
    expect(card(page).locator(".versions .added")).to_have_text(ADDED[1])
    cells(page, "Student").get_by_text("ashal").click()
    expect(card(page)).to_contain_text("Ashal wrote this.")
    page.locator("#course").get_by_label("Hide names").check()
    expect(card(page)).to_contain_text(" wrote this.")
    expect(card(page)).not_to_contain_text("Ashal", ignore_case=True)
    page.locator("#course").get_by_label("Hide names").uncheck()
    expect(card(page)).to_contain_text("Ashal wrote this.")
    assert "Ashal wrote this." in download(page, "Download this student's report", tmp_path).read_text()
    page.get_by_role("button", name="Delete for good").click()
    page.get_by_label("Name of the course or the assignment").fill("Drafts")
    press(page, "Delete")
    expect(card(page)).to_have_count(0)
