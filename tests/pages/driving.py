"""What a visitor does in the browser."""

import csv

from playwright.sync_api import expect

from lusr_core.locations import ASSETS
from tests.server import OWNER_KEY

MARKUP = "<img src=x id=injected> ${7*7} {{x}}"
TWO_VOICES = (ASSETS / "examples/two-voices.txt").read_text(encoding="utf-8")


def owner_context(browser, **options):
    """A browser that may open the computer's own courses. Any other is a stranger's."""
    context = browser.new_context(**options)
    context.set_default_timeout(120_000)
    context.add_init_script(f"localStorage.lusrShelf = '{OWNER_KEY}'")
    return context


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def payload(files):
    return [
        {"name": name, "mimeType": "text/plain", "buffer": content.encode() if isinstance(content, str) else content}
        for name, content in files.items()
    ]


def upload(page, label, files):
    area = page.locator(".block:visible", has=page.get_by_text(label)).last
    area.locator("input[type=file]").first.set_input_files(payload(files))
    expect(area.locator(".file-preview tr")).to_have_count(len(files))


def choose_file(page, button, name, content):
    with page.expect_file_chooser() as chooser:
        press(page, button)
    chooser.value.set_files(payload({name: content}))


def download(page, name, folder):
    with page.expect_download() as started:
        press(page, name)
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def download_rows(page, name, folder):
    return list(csv.DictReader(download(page, name, folder).read_text(encoding="utf-8-sig").splitlines()))


def choose(page, label, option):
    page.get_by_label(label).locator("visible=true").click()
    page.get_by_role("option", name=option, exact=True).click()


def open_settings(page):
    page.get_by_role("button", name="Settings:").click()


def open_tab(page, *names):
    for name in names:
        page.get_by_role("tab", name=name, exact=True).click()


def cells(page, heading):
    return page.locator(f".results-table td[data-label='{heading}']:visible")


def drop(page, files):
    """Into the Class tab, which checks them at once."""
    page.locator("#class input[type=file]").first.set_input_files(payload(files))


def wait_for_class(page, submissions):
    expect(page.locator("#class .overview h2")).to_contain_text(f"{submissions} submission")
    expect(page.get_by_role("button", name="Download all reports")).to_be_visible()
    expect(page.get_by_role("button", name="Check class")).to_be_enabled()
