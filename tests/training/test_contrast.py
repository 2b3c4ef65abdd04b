import random

import numpy as np
import pytest

from lusr_core import StyleEncoder
from tests.synthetic import prose, write_json_lines
from tests.training.runs import log
from tests.writers.corpus import essay
from trainers.data.contrast_sampler import Piece, WriterCells, read_pieces
from trainers.data.generator_families import generator_family
from trainers.data.style_rules import RULES, RulePairs
from trainers.settings.contrast import ContrastData
from trainers.settings.recipe import read_recipe
from trainers.train import train_recipe


def test_training_tells_new_writers_apart_better_and_keeps_its_steps(tiny_backbone, corpus, tmp_path):
    authors = [{"author": f"w{n // 3}", "text": essay(n // 3, n, 6)} for n in range(240)]
    (tmp_path / "recipe.toml").write_text(
        f"method = 'contrast'\n[model]\nencoder = '{tiny_backbone}'\nadapter = {{ rank = 4, alpha = 8 }}\n"
        f"[data]\nauthors = ['{write_json_lines(tmp_path / 'writers.jsonl', authors)}']\ntrain = ['train']\n"
        "validation = ['validation']\npassage_words = [22, 33]\ncells = 1\n"
        "[loss]\nrule_weight = 0\nparaphrase_weight = 0\n[pairs]\ntrain = 'pairs'\nvalidation = 'held_out_pairs'\n"
        "[training]\nsteps = 40\nbatch_size = 8\nlearning_rate = 0.01\nprecision = 'fp32'\ncentre_windows = 32\n"
        "validation_batches = 4\nkeep_steps = [1]"
    )
    train_recipe(read_recipe(tmp_path / "recipe.toml"), corpus, tmp_path / "run", device="cpu")
    first, *_, last = (line for line in log(tmp_path / "run") if "validation_loss" in line)
    assert all(last[name] < first[name] for name in ("writers_loss", "generators_loss"))
    early, trained = (StyleEncoder.from_pretrained(tmp_path / "run" / name) for name in ("step-1", "weights"))
    assert early.weights_hash != trained.weights_hash
    machines, humans = (trained.encode([prose(label, n) for n in range(500, 510)]) for label in ("machine", "human"))
    assert np.median(machines[1:] @ machines[0]) > (humans @ machines[0]).max()


def test_negatives_share_a_subject_and_positives_do_not():
    pieces = [
        Piece(f"Writer {writer} says a few things about {topic}.", writer, "forum", topic)
        for writer in "ABCDEF"
        for topic in ("boats", "goats")
    ]
    settings = ContrastData(authors=["a"], train=["t"], validation=["v"], cells=1, writers=4)
    words = [passage.split() for passage in WriterCells(pieces, settings).batch(8, random.Random(0))]
    assert [own[1] for own in words[::2]] == [own[1] for own in words[1::2]]
    assert len({own[1] for own in words}) == 4
    assert sorted(len({own[-1] for own in side}) for side in (words[::2], words[1::2], words)) == [1, 1, 2]


def test_two_pairs_in_a_row_share_their_rule():
    sentences = ["I do not like the color, but you do.", "We cannot see two people, so we realize it's late."]
    batch = RulePairs(sentences).batch(20, random.Random(0))
    assert len(batch.texts) == 20
    for first in range(0, 20, 2):
        texts, changed = batch.texts[first : first + 2], batch.paraphrases[first : first + 2]
        assert sorted(texts) == sentences
        assert any(list(map(rule, texts)) == changed != texts for _, rule in RULES)


@pytest.mark.parametrize(
    ("name", "family"),
    [
        ("o4-mini", "GPT"),
        ("gpt-5.5", "GPT"),
        ("gpt2-xl", None),
        ("gptj-6b", None),
        ("gemma-3-4b", "Gemini"),
        (None, None),
    ],
)
def test_a_generator_s_family(name, family):
    assert generator_family(name) == family


def test_a_machine_s_essay_is_no_writer(tmp_path):
    rows = [{"text": "Mine.", "label": "human"}, {"text": "A model's.", "label": "machine"}]
    authors = write_json_lines(tmp_path / "writers.jsonl", [{"author": "w0", "text": "One text alone."}])
    essays = write_json_lines(tmp_path / "essays.jsonl", rows)
    settings = ContrastData(authors=[authors], essays=[essays], train=["t"], validation=["v"])
    assert [piece.text for piece in read_pieces(tmp_path, settings, "train")] == ["Mine."]
