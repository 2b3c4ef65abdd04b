import datetime
import http.client
import threading
import time
from contextlib import ExitStack

import gradio as gr
import httpx
import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError

from lusr_core import Document, ZeroShotDetector
from lusr_core.documents import limits
from lusr_core.errors import CalibrationError, InputError
from pages import server
from pages.serving import turns, visitors
from pages.serving.warming import AppExaminer
from pages.serving.work import TURNS
from pages.serving.zero_gpu import FEWEST_TEXTS, BorrowingDetector
from tests.synthetic import prose

PASSWORD = "s\u00e9same"


@pytest.fixture(scope="module")
def app(tiny_weights):
    """A server with two places, whose detector cannot load until `may_load` is set."""
    may_load, load = threading.Event(), ZeroShotDetector.from_pretrained
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ZeroShotDetector, "from_pretrained", lambda *a, **k: may_load.wait(20) and load(*a, **k))
        patch.setattr(TURNS, "places", TURNS.places)
        patch.setenv("SPACE_ID", "someone/lusr")
        running = server.launch(AppExaminer(tiny_weights), password=PASSWORD, queue_size=2)
        running.may_load = may_load
        yield running
        running.close()


def connect(app, **options):
    return Client(app.local_url, verbose=False, analytics_enabled=False, **options)


def test_the_page_comes_first_and_a_request_waits_for_the_model(app, tiny_weights):
    client = connect(app, auth=("anyone", PASSWORD))
    assert "Check text" in str(client.config)
    assert "someone else's server" in str(client.config).replace("\\", "")
    asked = client.submit(prose("machine", 0), api_name="/score")
    app.may_load.set()
    assert asked.result()["score"] == ZeroShotDetector.from_pretrained(tiny_weights).score(prose("machine", 0)).score
    assert client.session_hash not in app.state_holder


def test_a_full_queue_says_so(app):
    app.may_load.set()
    client = connect(app, auth=("anyone", PASSWORD))
    with ExitStack() as stack:
        for _ in range(2):
            stack.enter_context(TURNS.place())
        with pytest.raises(AppError, match="queue is full"):
            client.predict("Hi", api_name="/score")
    assert client.predict("Hi", api_name="/score")["verdict"] == "not_scored"


@pytest.mark.parametrize("auth", [None, ("anyone", "sesame")])
def test_no_entry_without_the_password(app, auth):
    with pytest.raises(ValueError, match=r"login|credentials"):
        connect(app, auth=auth)


def test_one_file_from_two_visitors_is_two_files(app):
    upload = {"url": f"{app.local_api_url}upload", "files": {"files": ("class.txt", b"The same bytes.")}}
    assert httpx.post(**upload).status_code == 401
    cookies = connect(app, auth=("anyone", PASSWORD)).cookies
    assert len({httpx.post(**upload, cookies=cookies).json()[0] for _ in range(2)}) == 2


def test_an_oversized_request_refusal_before_its_body_is_sent(app):
    connection = http.client.HTTPConnection("127.0.0.1", app.server_port, timeout=20)
    headers = {"Content-Type": "application/json", "Content-Length": str(250 * limits.MEGABYTE)}
    connection.request("POST", "/gradio_api/queue/join", headers=headers)
    assert connection.getresponse().status == 413
    connection.close()


def test_a_text_sent_to_the_api_obeys_the_size_limit(app, monkeypatch):
    app.may_load.set()
    monkeypatch.setattr(limits, "MAX_CHARACTERS", 100)
    row = connect(app, auth=("anyone", PASSWORD)).predict(prose("human", 0), api_name="/score")
    assert row["verdict"] == "not_scored" and "more than 100 characters" in row["reason"]


def test_a_client_that_disconnects_gives_up_its_place(app, monkeypatch):
    def wait_until_taken(places):
        for _ in range(400):
            if len(TURNS._taken) == places:
                return
            time.sleep(0.05)
        raise AssertionError(f"{len(TURNS._taken)} places are taken")

    monkeypatch.setattr(turns, "AT_ONCE", 0)
    client = connect(app, auth=("anyone", PASSWORD))
    [route] = (each["id"] for each in client.config["dependencies"] if each["api_name"] == "changes")
    with httpx.Client(base_url=app.local_api_url, cookies=client.cookies) as caller:
        caller.post("queue/join", json={"data": ["Hi", None], "fn_index": route, "session_hash": "gone"})
        with caller.stream("GET", "queue/data", params={"session_hash": "gone"}):
            wait_until_taken(1)
    wait_until_taken(0)


def test_an_empty_password_does_not_open_the_server(monkeypatch):
    monkeypatch.setenv("LUSR_PASSWORD", "")
    with pytest.raises(InputError, match="password is empty"):
        server.serve()


def test_only_those_who_left_an_hour_ago_are_forgotten(app):
    holder, now = app.state_holder, datetime.datetime.now()
    holder["left"].is_closed, holder["stays"].is_closed = True, False
    visitors.forget_the_departed(holder, now + datetime.timedelta(minutes=30))
    assert "left" in holder
    visitors.forget_the_departed(holder, now + datetime.timedelta(minutes=90))
    assert ("left" in holder, "stays" in holder) == (False, True)


def test_a_calibration_for_other_weights_judges_nothing(tiny_weights, tiny_detector, tmp_path):
    tiny_detector.calibration.model_copy(update={"weights_hash": "other"}).save(tmp_path / "other.json")
    examiner = AppExaminer(tiny_weights, calibration=tmp_path / "other.json", device="cpu")
    with pytest.raises(CalibrationError, match="other weights"):
        examiner.warm(prose("human", 0))


@pytest.mark.parametrize("refusal", [None, gr.Error, RuntimeError])
def test_a_class_borrows_a_gpu_or_does_without(tiny_detector, refusal):
    loans = []

    def lent(documents, calibration, options):
        loans.append(calibration)
        if refusal:
            raise refusal("The allowance is spent, or no GPU is free.")
        return list(tiny_detector.with_calibration(calibration).score_many(documents, **options))

    own = tiny_detector.calibration.model_copy(update={"false_alarm_rate": 0.05})
    texts = [prose("human", seed) for seed in range(FEWEST_TEXTS)]
    borrowing = BorrowingDetector(tiny_detector, lent).with_calibration(own)
    assert list(borrowing.score_many(texts)) == list(tiny_detector.with_calibration(own).score_many(texts))
    list(borrowing.score_many(texts[:1]))
    assert loans == [own]


def test_a_map_borrows_the_gpu_too(tiny_weights, tiny_detector):
    examiner, loans = AppExaminer(tiny_weights, device="cpu"), []
    examiner.lent = lambda texts, _, options: (
        loans.append(len(texts)) or list(tiny_detector.score_many(texts, **options))
    )
    documents = [Document(seed, prose("human", seed)) for seed in range(FEWEST_TEXTS)]
    assert len(examiner.mapper.collect(documents, []).points) == FEWEST_TEXTS
    assert loans == [FEWEST_TEXTS]
