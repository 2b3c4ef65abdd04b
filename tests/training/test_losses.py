import math

import pytest
import torch

from lusr_core.training.losses import info_nce_loss, sphere_loss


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
