import base64
import json
import shutil
import threading
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from huggingface_hub import constants
from sentence_transformers import SentenceTransformer

from lusr_core import FewShotDetector, LusrError, StyleChangeDetector, StyleEncoder, ZeroShotDetector
from lusr_core.models.torch.whitening import Whitening
from tests.failures import contents
from tests.synthetic import ESSAY, prose


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A stand-in for the Hub on loopback. It writes each commit's files to a folder, and notes each new repository."""
    made = []

    class Handler(BaseHTTPRequestHandler):
        def answer(self, content, status=200):
            self.send_response(status)
            self.send_header("content-type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(content).encode())

        def do_GET(self):
            files = {name: held for name, held in contents(tmp_path).items() if not name.startswith("cache/")}
            if "/resolve/" in self.path:
                held = files[self.path.partition("/resolve/")[2].partition("/")[2]]
                self.send_response(200)
                for name, value in {"etag": sha1(held).hexdigest(), "x-repo-commit": "0" * 40}.items():
                    self.send_header(name, value)
                self.send_header("content-length", str(len(held)))
                self.end_headers()
                self.wfile.write(held if self.command == "GET" else b"")
            elif "/tree/" in self.path:
                self.answer(
                    [
                        {"type": "file", "path": name, "size": len(held), "oid": sha1(held).hexdigest()}
                        for name, held in files.items()
                    ]
                )
            else:
                self.answer({"id": "ann/model", "sha": "0" * 40})

        do_HEAD = do_GET

        def do_POST(self):
            body = self.rfile.read(int(self.headers["content-length"]))
            if self.headers["authorization"] != "Bearer right":
                self.answer({"error": "Invalid token"}, 401)
            elif self.path.endswith("/repos/create"):
                made.append(json.loads(body))
                self.answer({"url": f"{constants.ENDPOINT}/ann/model"})
            elif "/preupload/" in self.path:
                plain = {"uploadMode": "regular", "shouldIgnore": False}
                self.answer({"files": [{"path": file["path"]} | plain for file in json.loads(body)["files"]]})
            elif "/commit/" in self.path:
                for file in (line["value"] for line in map(json.loads, body.splitlines()) if line["key"] == "file"):
                    (tmp_path / file["path"]).parent.mkdir(exist_ok=True)
                    (tmp_path / file["path"]).write_bytes(base64.b64decode(file["content"]))
                self.answer({"commitUrl": f"{constants.ENDPOINT}/ann/model/commit/1", "commitOid": "1" * 40})
            else:
                self.answer({})

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        template = constants.ENDPOINT + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield made
        server.shutdown()


@pytest.mark.parametrize(
    ("kind", "weights"),
    [
        (StyleEncoder, "tiny_weights"),
        (FewShotDetector, "tiny_weights"),
        (ZeroShotDetector, "tiny_sentence_weights"),
        (StyleChangeDetector, "tiny_change_weights"),
    ],
)
def test_what_is_pushed_loads_again_and_is_private(hub, tmp_path, request, kind, weights):
    model = kind.from_pretrained(request.getfixturevalue(weights), device="cpu")
    assert model.push_to_hub("ann/model", token="right").endswith("/ann/model")
    assert kind.from_pretrained(tmp_path, device="cpu").weights_hash == model.weights_hash
    assert [repo.get("private") or repo.get("visibility") == "private" for repo in hub] == [True]
    assert f'{kind.__name__}.from_pretrained("ann/model")' in (tmp_path / "README.md").read_text()


@pytest.mark.parametrize("way", ["pushed", "fast", "uploaded"])
def test_a_detector_on_the_hub_is_downloaded_once(hub, tiny_sentence_weights, tmp_path, capsys, way):
    model = ZeroShotDetector.from_pretrained(tiny_sentence_weights, device="cpu", fast=way == "fast")
    if way == "uploaded":
        shutil.copytree(tiny_sentence_weights, tmp_path, dirs_exist_ok=True)
    else:
        model.push_to_hub("ann/model", token="right")

    def downloads():
        assert ZeroShotDetector.from_pretrained("ann/model", device="cpu").weights_hash == model.weights_hash
        return capsys.readouterr().err.count("Downloading ann/model")

    assert [downloads(), downloads()] == [1, 0]
    next(tmp_path.glob("cache/*/snapshots/**/ngrams.safetensors")).unlink()  # as if the download had been interrupted
    assert [downloads(), downloads()] == [1, 0]


def test_a_refused_upload_names_its_cause(hub, tiny_weights):
    with pytest.raises(LusrError, match=r"(?s)could not be uploaded to ann/model.*Invalid token"):
        StyleEncoder.from_pretrained(tiny_weights).push_to_hub("ann/model", token="wrong")


def test_the_exported_shipped_encoder_gives_the_vectors_of_embed(lusr, tmp_path):
    passages = [" ".join(ESSAY.split()[:100]), "I don\u2019t think it\u2019s \u201cfair\u201d,  but\nwho am I to say?"]
    for number, passage in enumerate(passages):
        (tmp_path / f"{number}.txt").write_text(passage, encoding="utf-8")
    assert lusr("embed", tmp_path / "0.txt", tmp_path / "1.txt", "--out", tmp_path / "v.npy").code == 0
    assert lusr("export", "--out", tmp_path / "model").code == 0
    modules = json.loads((tmp_path / "model/modules.json").read_bytes())
    assert {module["type"].partition(".")[0] for module in modules} == {"sentence_transformers"}
    exported = SentenceTransformer(str(tmp_path / "model"), device="cpu").encode(passages)
    assert (exported * np.load(tmp_path / "v.npy")).sum(axis=1).min() > 0.99


def test_several_layers_and_whitening_are_exported_exactly(lusr, tiny_weights, tmp_path):
    encoder = StyleEncoder.from_pretrained(tiny_weights, device="cpu", precision="fp32", layers=[1, 2])
    passages = [prose(label, seed, 2) for seed in range(10) for label in ("human", "machine")]
    encoder.whitening = Whitening.fit(encoder.encode_windows(passages), 1)
    encoder.save_pretrained(tmp_path / "ours")
    assert lusr("export", "--model", tmp_path / "ours", "--out", tmp_path / "theirs").code == 0
    exported = SentenceTransformer(str(tmp_path / "theirs"), device="cpu").encode(passages)
    assert exported == pytest.approx(encoder.encode(passages), abs=1e-3)
    assert "holds other files" in lusr("export", "--out", tmp_path / "ours").err
