import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from run import BROWSERS
from tests.pages.driving import owner_context

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    installed = next(filter(None, map(shutil.which, BROWSERS)), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=installed)


@pytest.fixture
def page(browser, app_url):
    """A new visit by the owner. The test fails if the page asks another site for anything."""
    outside = []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    with owner_context(browser, viewport={"width": 1300, "height": 1100}) as context:
        context.route(lambda url: not url.startswith(app_url), refuse)
        visitor = context.new_page()
        visitor.goto(app_url)
        yield visitor
    assert outside == []
