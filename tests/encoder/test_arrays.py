import numpy as np
import torch

from lusr_core.models.arrays import BFLOAT16, as_float32, tensor_digest


def test_the_bits_of_bfloat16_give_the_values_and_the_digest_that_torch_gives():
    halved = torch.tensor([0.0, -1.5, 3.14159, 1e-30, -6e37]).bfloat16()
    bits = halved.view(torch.int16).numpy().view(BFLOAT16)
    assert np.array_equal(as_float32(bits), halved.float().numpy())
    assert tensor_digest(bits) == tensor_digest(halved)
