import math

import pytest
import torch

from trainers.methods.losses import (
    info_nce_loss,
    paraphrase_contrast_loss,
    prototype_loss,
    sphere_loss,
    supervised_contrastive_loss,
)


def test_the_sphere_loss_is_the_mean_squared_distance_of_machine_rows():
    points = torch.tensor([[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [9.0, 9.0]])
    loss = sphere_loss(points, torch.tensor([True, True, True, False]), centre=torch.tensor([1.0, 0.0]))
    assert loss.item() == pytest.approx((0 + 2 + 4) / 3)


def test_info_nce_against_its_definition():
    machine, human, temperature = [0.0, 0.5, 1.2], [2.0, 3.0], 0.5  # angles on the unit circle

    def weight(first, second):
        return math.exp(math.cos(first - second) / temperature)

    terms = [
        -math.log(weight(anchor, positive) / (weight(anchor, positive) + sum(weight(anchor, other) for other in human)))
        for anchor in machine
        for positive in machine
        if positive != anchor
    ]
    points = torch.tensor([[math.cos(angle), math.sin(angle)] for angle in human + machine])
    loss = info_nce_loss(points, torch.tensor([False, False, True, True, True]), temperature)
    assert loss.item() == pytest.approx(sum(terms) / 6, rel=1e-5)


def test_info_nce_of_a_collapsed_batch_is_the_log_of_its_choices():
    points = torch.tensor([[1.0, 0.0]] * 5)
    loss = info_nce_loss(points, torch.tensor([True, True, False, False, False]), temperature=0.01)
    assert loss.item() == pytest.approx(math.log(4), rel=1e-4)


def test_supervised_contrast_by_hand():
    """Rows 0 and 1 are each other's positive at cosine 0.6. Row 2 has none, and lies at 0 and 0.8 from them."""
    vectors = torch.tensor([[1.0, 0.0], [0.6, 0.8], [0.0, 1.0]])
    expected = (math.log(1 + math.exp((0 - 0.6) / 0.5)) + math.log(1 + math.exp((0.8 - 0.6) / 0.5))) / 2
    assert supervised_contrastive_loss(vectors, torch.tensor([0, 0, 1]), 0.5).item() == pytest.approx(expected)


def test_paraphrase_contrast_prefers_style_to_content():
    by_content, by_style = torch.eye(2), torch.tensor([[1.0, 0.0], [1.0, 0.0]])
    assert paraphrase_contrast_loss(by_content, by_content, 1).item() == pytest.approx(math.log(1 + math.e))
    assert paraphrase_contrast_loss(by_style, by_style.flip(1), 1).item() == pytest.approx(math.log(1 + 1 / math.e))


def test_prototype_loss_by_hand():
    """The prototypes are 1 and 4. The queries, 2 and 4, lie at squared distances (1, 4) and (9, 0) from them."""
    episode = torch.tensor([[0.0, 2.0, 2.0], [3.0, 5.0, 4.0]])[..., None]
    expected = (math.log(1 + math.exp(-3)) + math.log(1 + math.exp(-9))) / 2
    assert prototype_loss(episode, shots=2, temperature=1).item() == pytest.approx(expected, rel=1e-4)
