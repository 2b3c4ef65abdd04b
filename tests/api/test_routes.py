import json
from contextlib import contextmanager

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from starlette.testclient import TestClient

from lusr_core import Examiner
from lusr_core.api.access import Gate
from lusr_core.api.routes import create_api
from lusr_core.documents import limits
from pages.serving.turns import Turns
from tests.synthetic import prose

TEXT = prose("human", 1, 12)


@pytest.fixture(scope="module")
def examiner(tiny_sentence_weights, tiny_weights, tiny_change_weights):
    return Examiner(tiny_sentence_weights, style_model=tiny_weights, change_model=tiny_change_weights, device="cpu")


@pytest.fixture(scope="module")
def client(examiner):
    return TestClient(create_api(examiner))


@pytest.mark.parametrize("mode", schemathesis.GenerationMode)
@pytest.mark.parametrize("route", ["score", "match", "changes", "examine"])
def test_no_request_that_the_schema_suggests_gets_a_server_error(examiner, route, mode):
    operation = schemathesis.openapi.from_asgi("/v1/openapi.json", create_api(examiner))[f"/v1/{route}"]["POST"]

    @given(operation.as_strategy(generation_mode=mode))
    @settings(max_examples=20, suppress_health_check=list(HealthCheck))
    def send(case):
        response = case.call()
        assert response.status_code == 200 or (400 <= response.status_code < 500 and response.json()["detail"])

    send()


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("score", {}, "at least one text"),
        ("score", {"texts": "one string"}, "texts: Input should be a valid array"),
        ("score", {"texts": [7]}, "texts.0"),
        ("score", {"text": TEXT}, "text: Extra inputs"),
        ("score", {"texts": [TEXT], "false_alarm_rate": 5}, "false_alarm_rate"),
        ("score", {"texts": [TEXT], "false_alarm_rate": 1e-6}, "needs at least 999999"),
        ("changes", {"texts": [TEXT], "false_alarm_rate": 1e-6}, "needs at least 999999"),
        ("match", {"texts": [TEXT]}, "support: Field required"),
        ("match", {"texts": [TEXT], "support": {"ann": ["Hi."]}}, "Text 1 of the set 'ann' cannot be used"),
        ("examine", {"texts": [TEXT], "support": {" ": [TEXT]}}, "needs a name"),
    ],
)
def test_a_wrong_request_gets_422_and_its_cause(client, route, body, cause):
    response = client.post(f"/v1/{route}", json=body)
    assert response.status_code == 422
    assert cause in response.json()["detail"]


@pytest.mark.parametrize(
    ("content", "kind", "status"),
    [
        (b"{", "application/json", 422),
        (b'{"texts": ["\\ud800"]}', "application/json", 422),
        (b"texts=a", "application/x-www-form-urlencoded", 415),
        (b"junk", "multipart/form-data", 400),
        (b"junk", "multipart/form-data; boundary=b", 400),
    ],
)
def test_a_body_that_cannot_be_read_is_refused(client, content, kind, status):
    assert client.post("/v1/score", content=content, headers={"content-type": kind}).status_code == status


def test_one_bad_file_does_not_stop_a_batch(client, examiner):
    files = [("files", ("../a.txt", TEXT.encode("utf-16"))), ("files", ("b.docx", b"PK\x03\x04 damaged"))]
    found = client.post(
        "/v1/score", data={"texts": [TEXT], "false_alarm_rate": "0.05", "prompt": ""}, files=files
    ).json()
    pasted, good, bad = found["results"]
    assert [row["id"] for row in found["results"]] == ["1", "../a.txt", "b.docx"]
    assert (good["score"], good["false_alarm_rate"], bad["verdict"]) == (pasted["score"], 0.05, "not_scored")
    assert found["models"] == {"detector": examiner.detector.weights_hash}


def test_a_form_takes_its_support_sets_as_json(client):
    support = json.dumps({"people": [prose("human", 2)], "machines": [prose("machine", 2)]})
    found = client.post("/v1/match", data={"support": support}, files={"files": ("a.txt", TEXT)}).json()
    assert found["results"][0]["nearest"] == "people"


def test_too_much_text_gets_413(client, monkeypatch):
    monkeypatch.setattr(limits, "MAX_APP_CHARACTERS", 2 * len(TEXT))
    assert client.post("/v1/score", json={"texts": [TEXT] * 3}).status_code == 413
    assert client.post("/v1/score", files=[("files", ("a.txt", TEXT))] * 3).status_code == 413


def test_the_password_guards_the_work_and_not_the_health_check(examiner):
    client, body = TestClient(create_api(examiner, Gate("s3cret"))), {"texts": [TEXT]}
    tries = [
        {},
        {"auth": ("ann", "wrong")},
        {"auth": ("ann", "s3cret")},
        {"headers": {"authorization": "Bearer s3cret"}},
    ]
    assert [client.post("/v1/score", json=body, **own).status_code for own in tries] == [401, 401, 200, 200]
    assert client.get("/health").json()["status"] == "ok"


def test_a_full_queue_gets_429(examiner):
    turns = Turns(places=1)

    @contextmanager
    def turn(is_wanted):
        with turns.place(is_wanted=is_wanted):
            yield

    client = TestClient(create_api(examiner, turn=turn))
    with turns.place():
        assert client.post("/v1/score", json={"texts": [TEXT]}).status_code == 429
    assert client.post("/v1/score", json={"texts": [TEXT]}).status_code == 200
