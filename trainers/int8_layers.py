"""Train an adapter over frozen layers that multiply in int8, forward and backward. It suits a CPU without bf16."""

from types import MethodType
from typing import Any

import torch
from peft.tuners.lora import LoraLayer

from lusr_core.models.onnx.compiling import sample_windows
from lusr_core.models.torch.style_encoder import StyleEncoder

_LEAST = 1e-12
# Without VNNI, x86 adds pairs of products in 16 bits, so the weights get only seven.
_LARGEST_WEIGHT, _LARGEST_INPUT, _ZERO = 63, 127, 128


class Int8Matrix:
    """Multiplies rows by the transpose of `weight`. Each row and each output has its own scale."""

    def __init__(self, weight: torch.Tensor) -> None:
        self._scales = weight.abs().amax(dim=1).clamp_min(_LEAST) / _LARGEST_WEIGHT
        integers = (weight / self._scales[:, None]).round().to(torch.int8).contiguous()
        self._packed = torch.ops.onednn.qlinear_prepack(integers, None)
        self._zeros = torch.zeros(len(weight), dtype=torch.long)

    def times(self, rows: torch.Tensor) -> torch.Tensor:
        sizes = torch.maximum(rows.amax(1, True), -rows.amin(1, True)).clamp_min(_LEAST) / _LARGEST_INPUT
        integers = (rows / sizes).add_(_ZERO + 0.5).to(torch.uint8)
        product: torch.Tensor = torch.ops.onednn.qlinear_pointwise(
            integers, 1.0, _ZERO, self._packed, self._scales, self._zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return product.mul_(sizes)


class Int8Linear:
    """Channels are centred and levelled on a `sample` of inputs, since a few are far larger than the rest."""

    def __init__(self, layer: torch.nn.Linear, sample: torch.Tensor) -> None:
        weight, mean = layer.weight.detach(), sample.mean(dim=0)
        reach, strength = (sample - mean).abs().amax(dim=0), weight.square().mean(dim=0).sqrt()
        spread = (reach.clamp_min(_LEAST) / strength.clamp_min(_LEAST)).sqrt()
        spread = (spread / spread.median()).clamp_min(0.5)
        self.gain, self.shift = 1 / spread, -mean / spread
        self.bias = layer(mean).detach()
        self.onward, self.back = Int8Matrix(weight * spread), Int8Matrix(weight.T)


class _Adapted(torch.autograd.Function):
    """The frozen layer and its adapter in one step, which spares several passes over memory."""

    @staticmethod
    def forward(ctx: Any, rows: torch.Tensor, down: torch.Tensor, up: torch.Tensor, base: Int8Linear) -> torch.Tensor:
        narrow, ctx.base = rows @ down.T, base
        ctx.save_for_backward(rows, narrow, down, up)
        return base.onward.times(torch.addcmul(base.shift, rows, base.gain)).add_(base.bias).addmm_(narrow, up.T)

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        (rows, narrow, down, up), gradient = ctx.saved_tensors, gradients[0].contiguous()
        to_narrow = gradient @ up
        to_rows = ctx.base.back.times(gradient).addmm_(to_narrow, down) if ctx.needs_input_grad[0] else None
        return to_rows, to_narrow.T @ rows, gradient.T @ narrow, None


def round_frozen_layers(encoder: StyleEncoder) -> None:
    """For training alone: the encoder's weights stay exact, and so does its inference."""
    layers = [
        layer
        for layer in encoder.model.modules()
        if isinstance(layer, LoraLayer) and isinstance(layer.get_base_layer(), torch.nn.Linear)
    ]
    samples: dict[Any, list[torch.Tensor]] = {layer: [] for layer in layers}
    hooks = [
        layer.register_forward_pre_hook(lambda own, inputs: samples[own].append(inputs[0].flatten(0, -2)))
        for layer in samples
    ]
    with torch.no_grad():
        encoder(sample_windows())
        for hook, (layer, sample) in zip(hooks, samples.items(), strict=True):
            hook.remove()
            if sample:
                layer.forward = MethodType(_forward_through(Int8Linear(layer.base_layer, torch.cat(sample))), layer)


def _forward_through(base: Int8Linear) -> Any:
    """A closure, since packed weights cannot be copied with the model."""

    def forward(layer: Any, inputs: torch.Tensor) -> torch.Tensor:
        (name,) = layer.scaling
        down, up = layer.lora_A[name].weight, layer.lora_B[name].weight * layer.scaling[name]
        outputs: torch.Tensor = _Adapted.apply(inputs.flatten(0, -2), down, up, base)
        return outputs.unflatten(0, inputs.shape[:-1])

    return forward
