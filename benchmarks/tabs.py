"""Use a tab in a browser, as a visitor does."""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, Request, sync_playwright

from run import BROWSERS

# The tabs to open in turn, the label of the upload area, and the button. Class starts by itself.
TABS: dict[str, tuple[list[str], str, str | None]] = {
    "Detect": (["Detect"], "Or upload files", "Check text"),
    "Class": (["Class"], "The class's zip", None),
    "Corpus": (["Corpus"], "A table of texts", "Analyse corpus"),
    "Known texts": (["Compare", "Known texts"], "Or upload files", "Compare texts"),
    "Which model?": (["Compare", "Which model?"], "Or upload files", "Find the nearest family"),
    "Same author?": (["Compare", "Same author?"], "Or upload files", "Weigh the evidence"),
    "Style changes": (["Style changes"], "Or upload files", "Find changes"),
    "Explore": (["Explore"], "Documents or saved sets", "Draw map"),
    "Probes": (["Research", "Probes"], "Or upload files", "Run probes"),
}

# One event can start another, so the page counts as done only after this long with no request.
_QUIET_SECONDS = 1.5


class Visit:
    def __init__(self, page: Page) -> None:
        self._page, self._last_answer = page, time.perf_counter()
        self._open: set[Request] = set()
        page.on("request", self._asked)
        page.on("requestfinished", self._answered)
        page.on("requestfailed", self._answered)

    def use(self, url: str, tab: str, file: Path) -> float:
        """Returns the seconds that went on waiting to see that the page was quiet."""
        names, label, button = TABS[tab]
        self._page.goto(url)
        for name in names:
            self._page.get_by_role("tab", name=name, exact=True).click()
        area = self._page.locator(".block:visible", has=self._page.get_by_text(label)).last
        area.locator("input[type=file]").first.set_input_files(file)
        idle = self._settle()
        if button:
            self._page.get_by_role("button", name=button, exact=True).click()
            idle += self._settle()
        if errors := self._page.locator(".toast-body.error").all_inner_texts():
            sys.exit(f"{tab} failed: {errors[0]}")
        return idle

    def _settle(self) -> float:
        self._last_answer = time.perf_counter()
        while self._open or time.perf_counter() < self._last_answer + _QUIET_SECONDS:
            self._page.wait_for_timeout(100)
        return time.perf_counter() - self._last_answer

    def _asked(self, request: Request) -> None:
        if "/queue/" in request.url or "/upload?" in request.url:
            self._open.add(request)

    def _answered(self, request: Request) -> None:
        if request in self._open:
            self._open.remove(request)
            self._last_answer = time.perf_counter()


@contextmanager
def visiting() -> Iterator[Visit]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=next(filter(None, map(shutil.which, BROWSERS)), None))
        page = browser.new_page(viewport={"width": 1300, "height": 1100})
        page.set_default_timeout(600_000)
        yield Visit(page)
