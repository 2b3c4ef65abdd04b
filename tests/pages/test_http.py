"""The HTTP API on the app's own server, with the shipped weights."""

import json

import httpx
import pytest
from playwright.sync_api import expect

from lusr_core.locations import ASSETS
from tests.synthetic import ESSAY

EXAMPLES = ASSETS / "examples"


@pytest.mark.parametrize("command", ["score", "match", "changes", "examine"])
def test_the_rows_are_the_command_line_s(app_url, lusr, command, monkeypatch):
    monkeypatch.chdir(EXAMPLES)
    names, fields, flags = ["essay.txt", "two-voices.txt"], {}, []
    if command == "match":
        fields, flags = {"support": json.dumps({"it": [ESSAY]})}, ["--support", "it=essay.txt"]
    files = [("files", (name, (EXAMPLES / name).read_bytes())) for name in names]
    rows = httpx.post(f"{app_url}/v1/{command}", data=fields, files=files, timeout=200).json()["results"]
    printed = lusr(command, *names, *flags, "--json").rows
    for neighbour in (each for row in printed for each in row.get("closest", [])):
        neighbour["id"] = "1"  # a posted known text has a number, where a file has a name
    assert rows == printed


def test_a_wrong_request_and_a_wrong_path_get_4xx(app_url):
    assert httpx.post(f"{app_url}/v1/score", json={"texts": []}).status_code == 422
    assert httpx.get(f"{app_url}/v1/score").status_code == 405
    assert httpx.get(f"{app_url}/v1/other").status_code == 404
    assert httpx.get(f"{app_url}/health").json()["status"] == "ok"


def test_the_openapi_page_needs_no_other_site(page, app_url):
    page.goto(f"{app_url}/v1/docs")
    expect(page.get_by_text("/v1/examine")).to_be_visible()


def test_the_browser_is_told_not_to_check_spelling(page):
    """Some send the text away to do so."""
    expect(page.locator("textarea").first).to_have_js_property("spellcheck", False)
