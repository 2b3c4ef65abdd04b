import pytest
import torch

from lusr_core.datasets.corpus import LabelledText
from tests.synthetic import prose
from trainers.data.authors import AuthoredText
from trainers.data.voices import draw_authors, draw_generators, draw_genres
from trainers.methods.discriminant import Stretch, VoiceVectors, fit_discriminant


def voices(genre, centre, count, seed, is_machine=False):
    """Twenty texts each. The voices differ along the first axis."""
    generator = torch.Generator().manual_seed(seed)
    centres = torch.tensor(centre) + torch.randn(count, 1, generator=generator) * torch.tensor([1.0, 0, 0])
    return [VoiceVectors(genre, own + torch.randn(20, 3, generator=generator), is_machine) for own in centres]


def test_the_projection_by_hand():
    """Standardised, the axes vary by 1.5 and 0 within an author, and by nothing and 0.75 between the two."""
    authors = [VoiceVectors("essays", torch.tensor([[3.0, side], [-3, side]]) + 5) for side in (1, -1)]
    projection = fit_discriminant(authors, [], 1, Stretch(floor=1, ceiling=4))
    evened = [1 / 2.3, 1 / 0.3]
    ratios = [1, 1 + 0.75 * evened[1] / (1.5 * evened[0] / 2)]
    gains = (torch.tensor(evened) * torch.tensor([r / (1 + r / 4) for r in ratios]) / torch.tensor([12, 4 / 3])).sqrt()
    torch.testing.assert_close(projection(torch.tensor([[6.0, 7]])), gains[None] * torch.tensor([1, 2]))


def test_what_sets_a_generator_apart_from_its_genre_is_kept_and_the_genre_is_shrunk():
    authors = voices("essays", [0.0, 0, 0], 30, 0)
    labelled = [
        voice
        for seed, place in enumerate([-6.0, 6])
        for voice in (
            *voices(str(place), [0, 0, place], 1, 1 + seed),
            *voices(str(place), [0, 3, place], 5, 3 + seed, is_machine=True),
        )
    ]
    before, after = (fit_discriminant(authors, own, 1).matrix.norm(dim=1).tolist() for own in ([], labelled))
    assert before[1] == pytest.approx(before[2], rel=0.3)
    assert after[1] > 4 * after[2]


def test_a_lower_limit_draws_a_part_of_the_same_authors():
    rows = [AuthoredText(source="blog", author=str(n // 3), text=prose("human", n, 12)) for n in range(31)]
    few, every = (list(draw_authors(rows, limit)) for limit in (6, None))
    assert (few, len(every)) == (every[:2], 10)


def test_a_genre_with_one_voice_is_left_out():
    def written(source, label, generator):
        fields = {"source": source, "label": label, "generator": generator, "domain": "news"}
        return [LabelledText(text=prose(label, n, 12), **fields) for n in range(20)]

    rows = [*written("a", "human", "human"), *written("a", "machine", "m"), *written("b", "machine", "m")]
    drawn = [(voice.genre, voice.is_machine, len(voice.texts)) for voice in draw_generators(rows)]
    assert drawn == [("a/news", False, 12), ("a/news", True, 6)]


def test_a_genre_needs_thirty_texts_by_people():
    def written(source, label, count):
        fields = {"source": source, "label": label, "domain": "news"}
        return [LabelledText(text=prose(label, n, 30), **fields) for n in range(count)]

    rows = [*written("a", "human", 40), *written("b", "human", 29), *written("b", "machine", 40)]
    assert [(voice.genre, len(voice.texts)) for voice in draw_genres(rows)] == [("a/news", 30)]
