import json
from collections import Counter

import numpy as np
import pytest

from lusr_core import LusrError
from lusr_core.datasets.corpus import LabelledText
from tests.synthetic import prose, write_json_lines
from trainers.data.author_sampling import cluster_authors, eligible_authors, stratified_sample
from trainers.data.authors import AuthoredText, split_of
from trainers.data.pair_sampler import PairSampler, aligned_openings
from trainers.data.pairs import Pair
from trainers.data.voice_sampler import VoiceSampler
from trainers.settings.recipe import PairSettings, VoiceSettings


def test_a_long_pair_is_cut_at_the_same_share():
    text, paraphrase = "One two three. Four five six. Seven eight nine.", "First part. Other part. Final part."
    assert aligned_openings(text, paraphrase, 7) == ("One two three. Four five six.", "First part. Other part.")
    assert aligned_openings(text, paraphrase, 2) == ("", "")


def test_pairs_come_in_twos_from_one_source_and_from_the_chosen_paraphraser():
    pairs = [
        Pair(source=source, text=f"{source} number {n}.", paraphrase=f"By {model}.", paraphraser=model)
        for source in "ab"
        for model in ("small-1", "large")
        for n in range(9)
    ]
    settings = PairSettings(train="", validation="", paraphrasers=["small*"])
    batch = PairSampler(pairs, settings, seed=0).batch(0, 40)
    sources = [text[0] for text in batch.texts]
    assert sources[::2] == sources[1::2] and set(sources) == {"a", "b"}
    assert set(batch.paraphrases) == {"By small-1."}
    with pytest.raises(LusrError, match="It has: large"):
        PairSampler([pair for pair in pairs if pair.paraphraser == "large"], settings, seed=0)


def test_a_cell_holds_two_passages_a_voice_and_machines_share_the_people_s_subjects():
    def text(writer, subject):
        return " ".join(f"Writer {writer} on subject{subject} makes point number {n} here." for n in range(6))

    rows = [
        LabelledText(text=text(name, group), label=label, generator=name, group=group, variant=variant)
        for group in range(30)
        for name, label, variant in [
            ("person", "human", "original"),
            ("one", "machine", "original"),
            ("two", "machine", "original"),
            ("editor", "machine", "polished"),
        ]
    ]
    settings = VoiceSettings(train=[""], validation=[""], cells=1, passage_words=(18, 18))
    cell = VoiceSampler(rows, settings, seed=0).batch(0)
    assert list(Counter(passage.voice for passage in cell).values()) == [2, 2, 2, 2]
    assert len({passage.text for passage in cell}) == 8
    assert {passage.voice for passage in cell if passage.is_machine} == {"one", "two"}
    subjects = [{each.text.split()[3] for each in cell if each.is_machine == side} for side in (False, True)]
    assert subjects[0] == subjects[1] and len(subjects[0]) == 2


def test_the_split_follows_the_first_byte_of_the_sha_1():
    # Their digests start with 86, 3c and 51, which are 134, 60 and 81.
    assert [split_of(name) for name in "adp"] == ["train", "test", "validation"]


def test_only_authors_with_enough_distinct_texts_of_the_right_length_are_kept():
    texts = {"enough": ["xx", "xxx", "yy", "zzzz", "x", "xxxxx"], "short": ["xx", "x", "y"], "repeats": ["xx"] * 5}
    rows = [AuthoredText(author=author, text=text) for author, own in texts.items() for text in own]
    drawn = [eligible_authors(rows, len, texts=2, tokens=(2, 4), seed=seed) for seed in range(30)]
    assert {(author, len(own)) for each in drawn for author, own in each.items()} == {("enough", 2)}
    assert {row.text for each in drawn for row in each["enough"]} == {"xx", "xxx", "yy", "zzzz"}


def test_a_small_cluster_is_sampled_as_often_as_a_large_one():
    origins = np.repeat([0, 1, 2], [14, 8, 4])
    clusters = cluster_authors(np.eye(3)[origins] + np.random.default_rng(0).normal(0, 0.02, (26, 3)), seed=0)
    assert len(set(clusters)) == len(set(zip(clusters, origins, strict=True))) == 3
    assert Counter(origins[stratified_sample(clusters, 14, seed=0)]) == {0: 5, 1: 5, 2: 4}


def test_authors_are_sampled_from_mud_s_layout(lusr, tiny_backbone, tmp_path):
    lines = [{"author_id": n, "syms": [prose("human", 20 * n + post, 4) for post in range(14 + n)]} for n in range(8)]
    models = ["--encoder", f"encoder:{tiny_backbone}", "--tokenizer", tiny_backbone]
    out = tmp_path / "sample.jsonl"
    ran = lusr(
        "sample-authors", write_json_lines(tmp_path / "data.jsonl", lines), "--authors", 4, "--out", out, *models
    )
    assert "Kept 4 of 6 eligible" in ran.err
    assert list(Counter(json.loads(line)["author"] for line in out.read_text().splitlines()).values()) == [16] * 4


def test_an_epoch_in_turn_takes_every_pair_once_however_long_its_first_sentence():
    pairs = [Pair(text=f"Text {n} runs on for far too many words.", paraphrase=f"Other {n}.") for n in range(12)]
    sampler = PairSampler(pairs, PairSettings(train="t", validation="v", max_words=3, in_turn=True), seed=0)
    batches = [sampler.in_turn(number, 4) for number in range(3)]
    drawn = [pair for batch in batches for pair in zip(batch.texts, batch.paraphrases, strict=True)]
    assert sorted(drawn) == sorted((f"Text {n} runs", f"Other {n}.") for n in range(12))
