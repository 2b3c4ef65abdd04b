import re

import pytest

from lusr_core import LusrError
from lusr_core.datasets.corpus import LabelledText
from tests.synthetic import prose
from trainers.data.cleaning import clean
from trainers.data.sampler import WindowSampler
from trainers.settings.recipe import DataSettings


@pytest.mark.parametrize("label", ["human", "machine"])
@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("Sure! Here's an essay on owls:\n\n## Owls\n\nOwls **hunt**.\n\nLet me know if it helps!", "Owls hunt."),
        ("She said , \" I do n't know , it' s late . \" We left.", "She said, \"I don't know, it's late.\" We left."),
        (f"It rained.Then it stopped. And {'so ' * 20}the", "It rained. Then it stopped."),
        ("of a sentence. Answer: Owls hunt.\\nMice hide.", "Owls hunt. Mice hide."),
    ],
)
def test_collection_marks_are_removed_from_both_labels(label, raw, expected):
    assert clean(LabelledText(text=raw, label=label)) == expected


def test_the_human_opening_of_a_continuation_is_dropped():
    row = LabelledText(text="Owls hunt. They met Sam at dusk. Mice hide.", label="machine", human_prefix_chars=20)
    assert clean(row) == "Mice hide."


def sampler(rows, **settings):
    return WindowSampler(rows, DataSettings(train="t", validation="v", window_words=(20, 45), **settings), seed=0)


def row(label, marker="", **fields):
    return LabelledText(text=prose(label, 0, 12).replace("The", f"The{marker}"), label=label, **fields)


@pytest.mark.parametrize(
    ("settings", "share"),
    [
        ({"size_exponent": 0}, 1 / 2),
        ({"size_exponent": 0.5}, 1 / 11),
        ({"size_exponent": 0, "human_weights": {"rare": 3}}, 3 / 4),
    ],
)
def test_sources_are_drawn_by_weight_and_not_by_row(settings, share):
    rows = [row("human", "rare", source="rare"), *[row("human", source="common")] * 100, row("machine")]
    windows = sampler(rows, **settings).batch(0, 1200).windows[::2]
    assert sum("Therare" in window for window in windows) / 600 == pytest.approx(share, abs=0.05)


def test_batches_are_balanced_in_label_and_length_and_free_of_excluded_text():
    rows = [row("human"), row("human", " @CAPS1"), row("machine"), row("machine", "polished", variant="polished")]
    drawing = sampler(rows, variant_weights={"polished": 0})
    for key in range(10):
        batch = drawing.batch(key, 8)
        lengths = [len(window.split()) for window in batch.windows]
        assert sum(batch.is_machine) == 4
        assert max(lengths) - min(lengths) <= 11
        assert not any("@" in window or "polished" in window for window in batch.windows)
    assert drawing.batch(1, 8) == drawing.batch(1, 8) != drawing.batch(2, 8)


def test_an_unusable_corpus_is_an_error():
    with pytest.raises(LusrError, match="no machine texts"):
        sampler([row("human")])
    with pytest.raises(LusrError, match="no windows"):
        sampler([LabelledText(text="Hi.", label="human"), row("machine")]).batch(0, 4)


def test_held_out_sources_and_generators_are_never_drawn():
    rows = [
        row("human"),
        row("human", "gone", source="exams"),
        row("machine", generator="gpt-4"),
        row("machine", "gone", generator="Claude-3"),
    ]
    assert any("gone" in window for window in sampler(rows).batch(0, 40).windows)
    drawing = sampler(rows, held_out_sources=["exams"], held_out_generators=["claude*"])
    assert not any("gone" in window for window in drawing.batch(0, 200).windows)
    assert drawing.sources == {"": 2}


def test_a_paired_or_hard_human_window_meets_a_machine_text_from_its_prompt():
    rows = [row(label, marker, group=marker) for marker in ("one", "two", "six") for label in ("human", "machine")]

    def shares_of_a_prompt(batch):
        markers = [re.search(r"The(one|two|six)", window)[1] for window in batch.windows]
        return sum(map(str.__eq__, markers[::2], markers[1::2])) / len(markers[::2])

    apart = sampler(rows)
    assert shares_of_a_prompt(apart.batch(0, 600)) == pytest.approx(1 / 3, abs=0.1)
    assert shares_of_a_prompt(sampler(rows, paired=1).batch(0, 600)) > 0.95
    hard = apart.human_places(0, 300)
    assert apart.batch(0, 600, hard).windows[::2] == [apart.window(place) for place in hard]
    assert shares_of_a_prompt(apart.batch(0, 600, hard)) > 0.95


@pytest.mark.parametrize(("new_words", "target"), [(0, 0.0), (11, 0.5), (21, 1.0)])
def test_an_edit_counts_as_machine_text_by_its_new_pairs_of_words(new_words, target):
    """The sentence has 20 pairs, and 11 new ones lie halfway between 35% and 75%."""
    words = [f"Old{letter}" for letter in "abcdefghijklmnopqrstu"]
    edited = [word.replace("Old", "New") for word in words[:new_words]] + words[new_words:]
    rows = [
        LabelledText(text=" ".join(words) + ".", label="human", group="a"),
        LabelledText(text=" ".join(edited) + ".", label="machine", group="a", variant="polished"),
    ]
    settings = DataSettings(train="t", validation="v", window_words=(21, 21), graded_edits=True)
    assert WindowSampler(rows, settings, seed=0).batch(0, 2).targets == pytest.approx([0, target])


def test_slips_fall_on_both_labels_and_leave_most_words():
    rows = [row("human"), row("machine")]
    known = {word for each in rows for word in each.text.split()}
    windows = sampler(rows, noise=0.5).batch(0, 800).windows
    strange = [sum(word not in known for word in window.split()) for window in windows]
    assert max(strange) <= 3
    assert [0.25 < sum(map(bool, strange[label::2])) / 400 < 0.55 for label in (0, 1)] == [True, True]
