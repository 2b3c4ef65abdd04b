"""Open a change model on the back end that its pool calls for."""

from pathlib import Path
from typing import TYPE_CHECKING

from ..models.pool import EncoderPool
from ..models.stored_encoder import StoredEncoder
from .compiled import CompiledChanges
from .layout import CHANGE_CONFIG_FILE, CHANGE_FILE

if TYPE_CHECKING:
    from .torch_model import TorchChanges


def load_model(folder: Path, pool: EncoderPool) -> "CompiledChanges | TorchChanges":
    if pool.compiles and (stored := StoredEncoder.open(folder, (CHANGE_CONFIG_FILE, CHANGE_FILE))):
        return CompiledChanges(stored)
    encoder = pool.load(folder)
    from .head import ChangeHead
    from .torch_model import TorchChanges

    return TorchChanges(encoder, ChangeHead.load(folder, encoder.dimensions, encoder.weights_hash).to(encoder.device))
