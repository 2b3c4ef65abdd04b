"""Read, write and identify weights as NumPy arrays. Importing this does not load torch."""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from ..errors import WeightsError

BFLOAT16 = np.dtype("<u2")
"""NumPy has no such type, so an array holds its bits. The package that adds one takes most of a second to import."""

_SAMPLED_VALUES = 4096


def as_float32(array: np.ndarray) -> np.ndarray:
    """A copy. A bfloat16 is the upper half of a float32."""
    return (array.astype("<u4") << 16).view("<f4") if array.dtype == BFLOAT16 else array.astype(np.float32)


def digest(tensors: Iterable[Any]) -> str:
    """A hash of evenly spaced values of each array or tensor: quick, and the same whatever their names and order."""
    return joined_digest(map(tensor_digest, tensors))


def tensor_digest(tensor: Any) -> bytes:
    values = tensor.reshape(-1)
    sample = values[:: max(1, len(values) // _SAMPLED_VALUES) | 1]
    plain = as_float32(sample) if isinstance(sample, np.ndarray) else sample.detach().float().cpu().numpy()
    return hashlib.sha256(plain.tobytes()).digest()


def joined_digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(sorted(parts))).hexdigest()[:16]


def read_arrays(path: Path, shapes: Mapping[str, tuple[int, ...]] | None = None) -> dict[str, np.ndarray]:
    """The file's arrays, which must have the names and `shapes` if those are given."""
    try:
        arrays = load_file(path)
    except (OSError, TypeError, SafetensorError) as error:
        raise WeightsError(f"The weights in {path} are missing or damaged: {error}") from error
    if shapes is not None and {name: array.shape for name, array in arrays.items()} != shapes:
        raise WeightsError(f"The weights in {path} do not fit this model.")
    return arrays


def write_arrays(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    save_file({name: np.ascontiguousarray(array) for name, array in arrays.items()}, path)
    path.chmod(0o644)  # safetensors makes its files private to their owner
