"""A text's style vector is read once, whichever question asks for it first."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..prepared import PreparedDocument
from .compiled import CompiledEncoder

if TYPE_CHECKING:
    from .pool import Encoder


def style_vectors(encoder: "Encoder", documents: Sequence[PreparedDocument]) -> list[np.ndarray]:
    """Of the whole of each. They are kept among its `readings`."""
    if not isinstance(encoder, CompiledEncoder) and not hasattr(encoder, "pool_documents"):
        return list(encoder.encode([each.text for each in documents]))  # the caller's own, which knows only strings
    model = encoder.weights_hash, encoder.precision
    keyed = [(each, (model, *(window.text for window in each.windows))) for each in documents]
    if new := [(each, key) for each, key in keyed if key not in each.readings]:
        for (each, key), vector in zip(new, encoder.encode([each for each, _ in new]), strict=True):
            each.readings[key] = vector
    return [each.readings[key] for each, key in keyed]
