"""Write a BERT or RoBERTa encoder as an ONNX graph that reads one unpadded row of tokens.

It is written node by node, not traced, so that each linear layer can be quantised in the way that its input needs.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from .runtime import GRAPH_INPUT, GRAPH_OUTPUT, GRAPH_STYLE, layer_output

_CONTRIB = "com.microsoft"
_CONTRIB_OPERATORS = {"DynamicQuantizeMatMul", "FusedMatMul", "Gelu"}


class Graph:
    def __init__(self) -> None:
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
        self._model = helper.make_model(helper.make_graph([], "encoder", [], []), opset_imports=opsets, ir_version=8)
        self._model.graph.input.append(helper.make_tensor_value_info(GRAPH_INPUT, TensorProto.FLOAT, [None, None]))

    def add(self, operator: str, *inputs: str | np.ndarray, name: str | None = None, **attributes: Any) -> str:
        """A node, and the name of its output. An array becomes a constant."""
        output = name or f"{operator}{len(self._model.graph.node)}"
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        domain = _CONTRIB if operator in _CONTRIB_OPERATORS else None
        self._model.graph.node.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def serialised(self, outputs: Sequence[str]) -> bytes:
        self._model.graph.output.extend(
            helper.make_tensor_value_info(each, TensorProto.FLOAT, None) for each in outputs
        )
        return self._model.SerializeToString()

    def _constant(self, values: np.ndarray) -> str:
        name = f"constant{len(self._model.graph.initializer)}"
        self._model.graph.initializer.append(numpy_helper.from_array(values, name))
        return name


@dataclass(frozen=True)
class Linear:
    name: str
    weight: np.ndarray
    """Inputs x outputs."""
    bias: np.ndarray
    after_gelu: bool


AddLinear = Callable[[Graph, str, Linear], str]


@dataclass(frozen=True)
class Architecture:
    tensors: Mapping[str, np.ndarray]
    """With the adapter merged, under transformers' names."""
    heads: int
    epsilon: float
    first_position: int
    pooled_layers: Sequence[int]


def add_fp32(graph: Graph, inputs: str, linear: Linear) -> str:
    """The input takes the layer's name, so that it can be asked for."""
    return graph.add("Gemm", graph.add("Identity", inputs, name=linear.name), linear.weight, linear.bias)


def write_encoder(model: Architecture, add_linear: AddLinear) -> Graph:
    """From word embeddings to the sum of the tokens' pooled states."""
    graph = Graph()
    graph.add("ReduceSum", _add_token_states(graph, model, add_linear), np.array([0]), keepdims=0, name=GRAPH_OUTPUT)
    return graph


def _add_token_states(graph: Graph, model: Architecture, add_linear: AddLinear) -> str:
    """From word embeddings to each token's state, averaged over the pooled layers."""
    tensors = model.tensors

    def normed(name: str, first: str, second: str, output: str | None = None) -> str:
        gain, bias = tensors[f"{name}.LayerNorm.weight"], tensors[f"{name}.LayerNorm.bias"]
        total = graph.add("Add", first, second)
        return graph.add("LayerNormalization", total, gain, bias, name=output, epsilon=model.epsilon)

    def linear(inputs: str, *names: str, after_gelu: bool = False) -> str:
        weight, bias = (np.concatenate([tensors[f"{name}.{part}"] for name in names]) for part in ("weight", "bias"))
        return add_linear(graph, inputs, Linear(names[0], weight.T, bias, after_gelu))

    positions = tensors["embeddings.position_embeddings.weight"][model.first_position :]
    offsets = positions + tensors["embeddings.token_type_embeddings.weight"][0]
    length = graph.add("Shape", GRAPH_INPUT, end=1)
    states = [normed("embeddings", GRAPH_INPUT, graph.add("Slice", offsets, np.array([0]), length), layer_output(0))]
    for number in range(max(model.pooled_layers)):
        layer = f"encoder.layer.{number}"
        joint = linear(states[-1], *(f"{layer}.attention.self.{part}" for part in ("query", "key", "value")))
        heard = linear(_attend(graph, joint, model.heads, positions.shape[1]), f"{layer}.attention.output.dense")
        attended = normed(f"{layer}.attention.output", heard, states[-1])
        wide = graph.add("Gelu", linear(attended, f"{layer}.intermediate.dense"))
        narrow = linear(wide, f"{layer}.output.dense", after_gelu=True)
        states.append(normed(f"{layer}.output", narrow, attended, layer_output(number + 1)))
    return graph.add("Mean", *(states[layer] for layer in model.pooled_layers), name=GRAPH_STYLE)


def _attend(graph: Graph, joint: str, heads: int, dimensions: int) -> str:
    width = dimensions // heads
    by_head = graph.add("Transpose", graph.add("Reshape", joint, np.array([-1, 3, heads, width])), perm=[1, 2, 0, 3])
    query, key, value = (graph.add("Gather", by_head, np.array(part)) for part in range(3))
    shares = graph.add("Softmax", graph.add("FusedMatMul", query, key, transB=1, alpha=width**-0.5))
    by_token = graph.add("Transpose", graph.add("MatMul", shares, value), perm=[1, 0, 2])
    return graph.add("Reshape", by_token, np.array([-1, dimensions]))
