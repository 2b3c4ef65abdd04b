import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError

from tests.synthetic import ESSAY, prose


@pytest.fixture(scope="module")
def client(app_url):
    return Client(app_url, verbose=False, analytics_enabled=False)


def test_only_the_named_routes_are_public(client):
    assert set(client.view_api(return_format="dict")["named_endpoints"]) == {"/score", "/match", "/changes"}


def test_score_agrees_with_the_library(client, shipped_detector):
    row = client.predict(ESSAY, api_name="/score")
    assert (row["verdict"], row["score"]) == ("likely_machine", pytest.approx(shipped_detector.score(ESSAY).score))
    assert client.predict("", api_name="/score")["verdict"] == "not_scored"


def test_one_caller_s_rate_does_not_stick(client):
    assert client.predict(ESSAY, 0.05, api_name="/score")["false_alarm_rate"] == 0.05
    assert client.predict(ESSAY, api_name="/score")["false_alarm_rate"] == 0.01


def test_score_takes_a_prompt(client):
    row = client.predict(ESSAY, None, ESSAY, api_name="/score")
    assert (row["verdict"], [span["reason"] for span in row["left_out"]]) == ("not_scored", ["prompt"])


def test_score_returns_the_text_that_its_offsets_refer_to(client):
    row = client.predict("  \u200b**" + ESSAY.replace(" ", "  "), api_name="/score")
    assert len(row["passages"]) > 1
    assert [row["text"][span["start"] : span["end"]] for span in row["passages"]] == [
        span["text"] for span in row["passages"]
    ]


def test_match(client):
    row = client.predict(ESSAY, {"same": [ESSAY], "other": [prose("human", 0)]}, api_name="/match")
    assert (row["nearest"], row["score"]) == ("same", pytest.approx(1, abs=1e-4))
    with pytest.raises(AppError, match="at least one support set"):
        client.predict(ESSAY, {}, api_name="/match")
