import json
import math
import shutil

import numpy as np
import pytest
import torch
from safetensors.torch import save_file
from transformers import AutoModel, RobertaConfig, pipeline

from lusr_core import StyleEncoder
from lusr_core.records.metrics import auroc
from tests import stand_ins
from tests.synthetic import prose, recipe_text, write_json_lines
from trainers.baselines.embedders import load_embedder
from trainers.baselines.registry import Loader

TEXTS = [prose("human", 900), prose("machine", 900)]


@pytest.fixture
def score(lusr, tmp_path):
    path = write_json_lines(tmp_path / "texts.jsonl", [{"text": text} for text in [TEXTS[0], "Too short.", TEXTS[1]]])
    return lambda *options: lusr("score", path, "--json", *options)


@pytest.mark.parametrize(
    "spec",
    [
        *(f"{name}:{{llama}}" for name in ("entropy", "rank", "logrank", "lrr", "fast-detectgpt", "dna-gpt")),
        "binoculars:{llama},{other}",
        "npr:{llama},{t5}",
        "revise-detect:{llama},{t5}",
    ],
)
def test_a_baseline_scores_and_never_flags(spec, score, tiny_backbone, tiny_llama, tiny_t5, tmp_path):
    other = stand_ins.llama(tiny_backbone, tmp_path / "other", seed=1)
    first, short, second = score("--detector", spec.format(llama=tiny_llama, t5=tiny_t5, other=other)).rows
    assert (short["verdict"], short["score"]) == ("not_scored", None) and "too short" in short["reason"]
    assert first["verdict"] == second["verdict"] == "inconclusive"
    assert math.isfinite(first["score"]) and math.isfinite(second["score"])
    # The tiny filler knows no sentinels, so NPR's copies are the text itself.
    assert (first["score"] == pytest.approx(1)) if "npr" in spec else (first["score"] != second["score"])


@pytest.mark.parametrize(
    ("labels", "given", "machine"),
    [(["Real", "Fake"], "", "Fake"), (["LABEL_0", "LABEL_1"], ",0", "LABEL_0"), (["reward"], "", "reward")],
)
def test_a_hub_classifier_gives_the_odds_of_its_machine_label(labels, given, machine, tiny_backbone, tmp_path):
    folder = stand_ins.classifier(tiny_backbone, tmp_path, labels)
    chances = {each["label"]: each["score"] for each in pipeline("text-classification", str(folder))(TEXTS[0], top_k=2)}
    (odds,) = Loader("cpu").load(f"classifier:{folder}{given}").score(TEXTS[:1])
    assert 1 / (1 + math.exp(-odds)) == pytest.approx(chances[machine], abs=1e-5)


def test_what_cannot_work_is_refused(score, tiny_backbone, tiny_llama, tmp_path):
    unnamed = stand_ins.classifier(tiny_backbone, tmp_path / "unnamed", ["LABEL_0", "LABEL_1"])
    for options, cause in [
        (["oracle"], "Choose from: lusr, entropy"),
        ([f"classifier:{unnamed}"], "Say which label"),
        ([f"classifier:{tiny_backbone}"], "lacks weights"),
        ([f"rank:{tiny_llama},{tiny_llama}"], "at most 1"),
        ([f"encoder:{tiny_backbone}"], "--reference"),
        (["rank", "--false-alarm-rate", "0.01"], "no thresholds"),
    ]:
        ran = score("--detector", *options)
        assert ran.code == 1 and cause in ran.err


def test_an_encoder_scores_by_its_nearest_references(score, tiny_sbert, corpus):
    human, _, machine = score("--detector", f"sbert:{tiny_sbert}", "--reference", corpus / "train.jsonl").rows
    assert (human["score"], machine["score"]) == (0, 1)


@pytest.mark.parametrize("method", ["classifier", "protonet"])
def test_the_trained_baselines_learn(method, lusr, tiny_backbone, corpus, tmp_path):
    text = recipe_text(tiny_backbone, steps=30, validate_every=30, batch_size=12).replace("projection = 8", "")
    episodes = "\n[episodes]\nways = 3" if method == "protonet" else ""
    (tmp_path / "recipe.toml").write_text(text.replace("deepsvdd", method) + episodes)
    assert lusr("train", tmp_path / "recipe.toml", "--data", corpus, "--out", tmp_path, "--device", "cpu").code == 0
    model = Loader("cpu").load(f"{method}:{tmp_path / 'weights'}")
    scores = model.score if method == "classifier" else lambda texts: model.encode(texts) @ model.encode(TEXTS[1])
    assert auroc(*(scores([prose(label, 800 + n) for n in range(10)]) for label in ("human", "machine"))) == 100


def test_luar_is_built_from_its_weights(tiny_backbone, tmp_path):
    """With one window, attention and max-pooling do nothing, and LUAR is a projection of the mean."""
    plain, luar = (shutil.copytree(tiny_backbone, tmp_path / name) for name in ("plain", "luar"))
    RobertaConfig.from_pretrained(plain, num_attention_heads=1, layer_norm_eps=1e-5).save_pretrained(plain)
    head = torch.nn.Linear(16, 5)
    parts = torch.nn.ModuleDict({"transformer": AutoModel.from_pretrained(plain), "linear": head})
    save_file(parts.state_dict(), luar / "model.safetensors")
    (luar / "config.json").write_text(json.dumps({"model_type": "LUAR", "auto_map": {"AutoConfig": "config.LUAR"}}))
    expected = head(StyleEncoder.from_pretrained(plain, precision="fp32").encode_windows(TEXTS)).detach().numpy()
    found = load_embedder(f"luar:{luar}").encode(TEXTS)
    np.testing.assert_allclose(found, expected / np.linalg.norm(expected, axis=1, keepdims=True), atol=1e-5)
