"""A copy of a model with its adapter folded in, which reads the same and runs faster."""

import copy
from typing import Any

from peft.tuners.lora import LoraLayer


def merged_copy(model: Any) -> Any:
    """The original keeps its adapter apart, for hashing, saving and training. The embedding table is shared."""
    table = model.get_input_embeddings()
    merged = copy.deepcopy(model, memo={id(table): table})
    for name, layer in list(merged.named_modules()):
        if isinstance(layer, LoraLayer):
            layer.merge()
            merged.set_submodule(name, layer.get_base_layer())
    return merged.eval()
