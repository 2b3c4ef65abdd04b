"""What a server does about guessers, clients that vanish, and the files of one that was killed."""

import logging
import os
import socket
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import anyio
import httpx
import pytest
from fastapi import HTTPException
from gradio import processing_utils

from lusr_core.api import access
from pages import server
from pages.serving.own_files import own_folder, tend
from pages.serving.warming import AppExaminer
from tests.server import free_port, serving

FORM = b'--b\r\nContent-Disposition: form-data; name="files"; filename="a.txt"\r\n\r\nThe start of'


@pytest.fixture(scope="module")
def app():
    """No test here needs a model."""
    running = server.launch(AppExaminer(), port=free_port(), password="right")
    yield running
    running.close(verbose=False)


@pytest.fixture
def client(app):
    with httpx.Client(base_url=app.local_url, headers={"authorization": "Bearer right"}, timeout=60) as client:
        client.post("login", data={"username": "Ann", "password": "right"})
        yield client


@pytest.mark.parametrize("guessing_at_sign_in", [True, False])
def test_wrong_passwords_at_either_door_slow_both(monkeypatch, guessing_at_sign_in):
    monkeypatch.setattr(access, "SECONDS_A_GUESS", 3600)
    monkeypatch.setattr(access, "LONGEST_WAIT_SECONDS", 1)
    app = server.launch(AppExaminer(), port=free_port(), password="right")

    def sign_in(password):
        return httpx.post(f"{app.local_url}login", data={"username": "Ann", "password": password}).status_code

    def call(password):
        return httpx.post(f"{app.local_url}v1/score", auth=("Ann", password)).status_code

    try:
        assert (sign_in("right"), call("right")) == (200, 415)
        guess, refused = (sign_in, 400) if guessing_at_sign_in else (call, 401)
        assert [guess(str(number)) for number in range(7)] == [refused] * 6 + [429]
        assert (sign_in("right"), call("right")) == (429, 429)
    finally:
        app.close(verbose=False)


def attempts(gate, tries):
    """Makes them all at once, and gives each one's password and answer in the order of the answers."""
    answers = []

    async def attempt(address, password):
        try:
            answer = await gate.admits(password, SimpleNamespace(client=SimpleNamespace(host=address)))
        except HTTPException as refusal:
            answer = refusal.status_code
        answers.append((password, answer))

    async def run():
        async with anyio.create_task_group() as group:
            for each in tries:
                group.start_soon(attempt, *each)

    anyio.run(run)
    return answers


def test_a_guesser_keeps_no_one_else_out(monkeypatch):
    monkeypatch.setattr(access, "SECONDS_A_GUESS", 0.01)
    answers = attempts(access.Gate("right"), [("guesser", "wrong")] * 30 + [("teacher", "right")])
    assert answers.index(("right", True)) == 1


def test_guesses_from_many_addresses_share_one_pace_and_leave_no_queue_behind(monkeypatch):
    monkeypatch.setattr(access, "SECONDS_A_GUESS", 3600)
    monkeypatch.setattr(access, "LONGEST_WAIT_SECONDS", 1)
    gate = access.Gate("right")
    answers = attempts(gate, [(str(address), "wrong") for address in range(50)])
    assert [answer for _, answer in answers] == [False] * 6 + [429] * 44
    monkeypatch.setattr(access, "time", SimpleNamespace(monotonic=lambda: time.monotonic() + 3600))
    assert attempts(gate, [("0", "right")]) == [("right", True)]


def test_a_client_that_disconnects_logs_nothing(app, client, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("uvicorn"), "handlers", [caplog.handler])
    cookies = "; ".join(map("=".join, client.cookies.items()))
    form = "multipart/form-data; boundary=b"
    for path, kind in [("v1/score", "application/json"), ("v1/score", form), ("gradio_api/upload", form)]:
        headers = f"Host: x\r\nAuthorization: Bearer right\r\nCookie: {cookies}\r\nContent-Type: {kind}"
        with socket.create_connection(("127.0.0.1", app.server_port)) as connection:
            connection.sendall(f"POST /{path} HTTP/1.1\r\n{headers}\r\nContent-Length: 999\r\n\r\n".encode() + FORM)
            client.get("health")
    assert '"session_not_found":true' in client.get("gradio_api/queue/data?session_hash=gone").text
    while app.server.server_state.tasks:
        time.sleep(0.05)
    assert caplog.text == ""


def test_the_server_fetches_no_address_that_it_is_given(app, client, tmp_path):
    own = f"{app.local_url}health"
    assert "fetches nothing" in client.get(f"gradio_api/file={own}").text
    with pytest.raises(HTTPException, match="fetches nothing"):
        processing_utils.save_url_to_cache(own, str(tmp_path))


def test_the_files_of_a_killed_server_go_at_the_next_start_and_no_others(tmp_path, monkeypatch):
    monkeypatch.setenv("GRADIO_TEMP_DIR", str(tmp_path))
    command, environment = [sys.executable, "-m", "lusr_core"], os.environ | {"LUSR_COURSES": "off"}
    (another_app := tmp_path / "lusr-server-notes.txt").write_text("Kept")
    with own_folder() as running:
        (in_use := running / "essay.txt").write_text("Kept")
        with serving(command, env=environment, stdout=subprocess.DEVNULL) as url:
            [upload] = httpx.post(f"{url}/gradio_api/upload", files={"files": ("a.lusr", b"Essays")}, timeout=60).json()
        assert Path(upload).read_bytes() == b"Essays"
        monkeypatch.setenv("GRADIO_TEMP_DIR", str(tmp_path))
        with own_folder():
            assert (Path(upload).exists(), in_use.exists()) == (False, True)
    assert list(tmp_path.glob("lusr-*")) == [another_app]


def test_an_upload_that_broke_off_expires(tmp_path, monkeypatch):
    monkeypatch.setenv("GRADIO_TEMP_DIR", str(tmp_path))
    with own_folder() as folder:
        (served := Path(os.environ["GRADIO_TEMP_DIR"])).mkdir()
        for name, age in [("old", 4000), ("new", 3000)]:
            (served / name).touch()
            os.utime(served / name, (time.time() - age,) * 2)
        tend(folder, 3600)
        assert [path.name for path in served.iterdir()] == ["new"]
