"""A course opens only for its owner."""

import hashlib
import re
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from pages import server
from pages.serving.warming import AppExaminer
from tests.courses.test_course import VERSION_1
from tests.pages.driving import MARKUP, choose_file, open_tab, owner_context, press
from tests.server import OWNER_KEY, free_port

PASSWORD = "open sesame"


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Starts the app on the courses in `tmp_path`, in place of the last one and on its port. No model is loaded."""
    monkeypatch.setenv("LUSR_COURSES", str(tmp_path))
    port = free_port()
    with ExitStack() as running:

        def restart(password=None):
            running.close()
            app = server.launch(AppExaminer(), port=port, password=password)
            running.callback(app.close, verbose=False)
            server.announce(app)
            return app.local_url

        yield restart


def printed_link(capsys):
    return re.findall(r"http\S+\?owner=\w+", capsys.readouterr().out)[-1]


def courses_at(page, url, name=None):
    page.set_default_timeout(120_000)
    page.goto(url)
    if name:
        page.get_by_label("username").fill(name)
        page.get_by_label("password").fill(PASSWORD)
        press(page, "Login")
    open_tab(page, "Course")
    return page


def expect_course(page):
    expect(page.locator("#course .overview")).to_contain_text("History 9")


def expect_no_course(page):
    expect(page.locator("#course")).to_contain_text("Keep a course through the term")
    expect(page.get_by_text("History 9")).to_have_count(0)


def expect_refusal(page):
    expect(page.locator("#ownership")).to_contain_text("open the last link in the window")
    expect(page.locator(".toast-body").first).to_contain_text("only for the person who started LUSR")
    expect(page.get_by_text("History 9")).to_have_count(0)


def sign_out(page):
    press(page, "Sign out")
    expect(page.get_by_label("username")).to_be_visible()


def test_the_link_proves_the_owner_once_and_for_good(browser, start, tmp_path, capsys):
    """The stranger's requests are those of a proxy that adds no header: the same as the owner's."""
    shutil.copy(VERSION_1, tmp_path)
    with browser.new_context() as own, browser.new_context() as other:
        url, owner, stranger = start(), own.new_page(), other.new_page()
        expect_refusal(courses_at(stranger, url))
        expect_course(courses_at(owner, link := printed_link(capsys)))
        assert owner.url == url
        assert printed_link(capsys) != link
        expect_refusal(courses_at(stranger, link))
        stranger.close()
        owner.goto("about:blank")
        expect_course(courses_at(owner, start()))


def test_a_password_hides_no_course_for_good_and_signing_out_closes_it(browser, start, tmp_path, capsys):
    shutil.copy(VERSION_1, tmp_path)
    url = start(PASSWORD)
    with browser.new_context() as context:
        page = courses_at(context.new_page(), url, "Ann Lee")
        expect_no_course(page)
        expect(page.locator("#ownership")).to_contain_text("open the last link in the window")
        expect_course(courses_at(page, printed_link(capsys)))
        expect_course(other_tab := courses_at(context.new_page(), url))
        sign_out(page)
        expect(other_tab.get_by_label("username")).to_be_visible()
        other_tab.close()

        expect_no_course(courses_at(page, url, MARKUP))
        expect(page.get_by_text(f"Signed in as {MARKUP}.")).to_be_visible()
        sign_out(page)
        expect_course(courses_at(page, url, "ann  lee"))


def test_a_visitor_s_courses_go_with_their_name_and_those_of_the_last_release_can_be_claimed(browser, start, tmp_path):
    (released := tmp_path / "visitors" / hashlib.sha256(OWNER_KEY.encode()).hexdigest()).mkdir(parents=True)
    shutil.copy(VERSION_1, released)
    url = start(PASSWORD)
    with owner_context(browser) as context:
        page = courses_at(context.new_page(), url, "Ann")
        expect_no_course(page)
        press(page, "Add to my courses")
        expect(page.get_by_role("button", name="Add to my courses")).to_be_hidden()
        expect_course(courses_at(page, url))
        sign_out(page)

        expect_no_course(courses_at(page, url, "Bob"))
        expect(page.locator("#ownership")).to_contain_text("Only this browser")
        expect(page.get_by_role("button", name="Add to my courses")).to_be_hidden()
        choose_file(page, "Open an exported course", "course.lusr", VERSION_1.read_bytes())
        expect_course(page)
    assert len({path.parent for path in tmp_path.glob("visitors/*/*.lusr")} - {released}) == 2
