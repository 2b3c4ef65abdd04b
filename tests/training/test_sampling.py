import pytest

from lusr_core import LusrError
from lusr_core.evaluation.corpus import LabelledText
from lusr_core.training.cleaning import clean
from lusr_core.training.recipe import DataSettings
from lusr_core.training.sampler import WindowSampler
from tests.synthetic import prose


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
