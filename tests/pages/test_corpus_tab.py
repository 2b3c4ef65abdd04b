from playwright.sync_api import expect

from tests.pages.driving import MARKUP, cells, choose, download, download_rows, open_tab, payload, press

MESSAGE = "The new dam will bring cheap power to every farm in the valley, so tell the board to vote for it."
TABLE = f"""Who;Said;When;Score
{MARKUP};{MESSAGE} {MARKUP};01/02/2024;-1
=bo;{MESSAGE};02/04/2024;2
cy;{MESSAGE};03/04/2024;3
cy;;;4
"""


def drop(page, name, content):
    page.locator("#corpus input[type=file]").first.set_input_files(payload({name: content}))


def test_an_analyst_s_job_in_the_wrong_order_and_twice(page, tmp_path):
    open_tab(page, "Corpus")
    press(page, "Analyse corpus")
    expect(page.get_by_text("Drop a table first")).to_be_visible()
    drop(page, "notes.txt", "Only a sentence.")
    expect(page.get_by_text("notes.txt is not a table")).to_be_visible()

    press(page, "Try an example")
    expect(page.locator(".corpus-share")).to_contain_text("A language model wrote every post")
    expect(page.locator(".timeline .period")).to_have_count(4)
    expect(page.locator(".campaigns summary")).to_have_text("Campaign 1: 4 accounts that share passages")
    cells(page, "Account").filter(has_text="no14bus").click()
    expect(page.locator("#corpus .account blockquote")).to_have_count(4)

    drop(page, "mine.csv", TABLE.encode("utf-8-sig"))
    expect(page.locator("#corpus .out-of-date")).to_be_visible()
    expect(page.get_by_text("01/02/2024 has the day or the month first")).to_be_visible()
    page.get_by_label("31/01/2024").check()
    choose(page, "Column of accounts", "Who")
    press(page, "Analyse corpus")
    expect(cells(page, "Campaign")).to_have_text(["1"] * 3)
    expect(page.locator(".timeline .period")).to_have_count(3)
    expect(page.locator("#corpus .account, #corpus .out-of-date")).to_have_count(0)
    cells(page, "Account").filter(has_text="injected").click()
    expect(page.locator("#corpus .account")).to_contain_text("Row 2 \xb7 2024-02-01")
    expect(page.locator("#injected")).to_have_count(0)

    rows = download_rows(page, "Download your table with results", tmp_path)
    assert [list(row.values())[2:4] for row in rows[::3]] == [["01/02/2024", "-1"], ["", "4"]]
    assert [(row["Who"], row["LUSR campaign"]) for row in rows[1:]] == [("'=bo", "1"), ("cy", "1"), ("cy", "1")]
    assert rows[3]["LUSR note"] == "The text is empty."
    report = download(page, "Download the client's report", tmp_path).read_text(encoding="utf-8").partition("<body>")[2]
    assert MESSAGE in report and "<img" not in report
    assert not any(word in report for word in ("student", "teacher", "grade", "essay"))
