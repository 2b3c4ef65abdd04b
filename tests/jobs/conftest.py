import pytest

from tests.synthetic import prose, write_json_lines


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write_corpus(tmp_path):
    """Scored texts, with a row that is too short and one that has no text in every ten."""

    def write(count, name="corpus.jsonl"):
        texts = [prose(["human", "machine"][n % 2], n) for n in range(count)]
        rows = [{"id": n, "text": {3: "Hi \ud83d", 7: None}.get(n % 10, text)} for n, text in enumerate(texts)]
        write_json_lines(tmp_path / name, rows)
        return name

    return write
