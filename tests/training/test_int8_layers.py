import torch

from lusr_core import StyleEncoder
from lusr_core.models.torch.weights import AdapterConfig
from tests.synthetic import prose
from trainers.int8_layers import Int8Matrix, round_frozen_layers


def test_a_row_s_size_does_not_round_another_away():
    torch.manual_seed(0)
    weight, rows = torch.randn(48, 64), torch.randn(3, 64) * torch.tensor([[1e-6], [1], [1e3]])
    errors = (Int8Matrix(weight).times(rows) - rows @ weight.T).norm(dim=1) / (rows @ weight.T).norm(dim=1)
    assert errors.max() < 0.03


def test_gradients_follow_the_exact_ones_and_inference_stays_exact(tiny_backbone):
    torch.manual_seed(0)
    encoder = StyleEncoder.from_pretrained(tiny_backbone, device="cpu", precision="fp32")
    encoder.add_adapter(AdapterConfig(rank=2, alpha=4))
    adapter = [parameter for parameter in encoder.parameters() if parameter.requires_grad]
    for parameter in adapter:
        torch.nn.init.normal_(parameter, std=0.05)
    texts, direction = [prose("human", 1, 3)], torch.randn(encoder.dimensions)

    def gradient():
        return torch.cat([each.flatten() for each in torch.autograd.grad((encoder(texts) @ direction).sum(), adapter)])

    exact, vectors = gradient(), encoder(texts).detach()
    round_frozen_layers(encoder)
    assert 0 < (gradient() - exact).norm() / exact.norm() < 0.05
    torch.testing.assert_close(encoder.encode_windows(texts), vectors)
