"""A download holds the result on the page, with its own title and notes, or is refused."""

from playwright.sync_api import expect

from tests.pages.driving import TWO_VOICES, cells, download, open_tab, press, upload
from tests.synthetic import ESSAY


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
    press(page, "Check text")
    open_tab(page, "About", "Detect")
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
