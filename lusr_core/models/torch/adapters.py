"""Add a LoRA adapter to a model, and fold it in again for speed."""

import copy
from types import MethodType
from typing import Any

import torch
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from transformers.pytorch_utils import Conv1D

from .weights import AdapterConfig


def add_lora(model: Any, adapter: AdapterConfig) -> None:
    """Freeze the model, and adapt every linear layer but a language model's head."""
    transposed = any(isinstance(module, Conv1D) for module in model.modules())  # as in GPT-2
    lora = LoraConfig(r=adapter.rank, lora_alpha=adapter.alpha, target_modules="all-linear", fan_in_fan_out=transposed)
    inject_adapter_in_model(lora, model)


def fold_in_each_pass(model: Any) -> None:
    """Train the adapter through the sum of the weights, not of the outputs.

    That takes more arithmetic and far less memory traffic, which suits a GPU's large batches.
    """
    for layer in model.modules():
        if isinstance(layer, LoraLayer) and isinstance(layer.get_base_layer(), torch.nn.Linear):
            layer.forward = MethodType(_folded_forward, layer)


def _folded_forward(layer: Any, inputs: torch.Tensor) -> torch.Tensor:
    base, (name,) = layer.base_layer, layer.scaling
    with torch.autocast(inputs.device.type, enabled=False):
        weight = base.weight.addmm(layer.lora_B[name].weight, layer.lora_A[name].weight, alpha=layer.scaling[name])
    return torch.nn.functional.linear(inputs, weight, base.bias)


def halve_frozen_weights(model: Any) -> None:
    """For training in bf16 on a CPU, where autocast would convert every frozen weight again in every pass."""
    for layer in model.modules():
        if isinstance(layer, LoraLayer) and isinstance(base := layer.get_base_layer(), torch.nn.Linear):
            layer.halved = [part if part is None else part.detach().bfloat16() for part in (base.weight, base.bias)]
            layer.forward = MethodType(_halved_forward, layer)


def _halved_forward(layer: Any, inputs: torch.Tensor) -> torch.Tensor:
    if not torch.is_autocast_enabled("cpu"):
        return type(layer).forward(layer, inputs)
    (name,), rows = layer.scaling, inputs.flatten(0, -2).bfloat16()
    narrow, wide = layer.lora_A[name](rows), layer.lora_B[name].weight.bfloat16()
    outputs = torch.nn.functional.linear(rows, *layer.halved).addmm_(narrow, wide.T, alpha=layer.scaling[name])
    return outputs.unflatten(0, inputs.shape[:-1])


def merged_copy(model: Any) -> Any:
    """The original keeps its adapter apart, for hashing, saving and training. The embedding table is shared."""
    table = model.get_input_embeddings()
    merged = copy.deepcopy(model, memo={id(table): table})
    for name, layer in list(merged.named_modules()):
        if isinstance(layer, LoraLayer):
            layer.merge()
            merged.set_submodule(name, layer.get_base_layer())
    return merged.eval()
