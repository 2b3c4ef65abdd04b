"""Choose the device and the precision."""

import torch

from ...errors import InputError
from ..config import Precision as Precision
from ..host import cpu_flags as _cpu_flags

DTYPES: dict[str, torch.dtype] = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


def pick_device(requested: str | None = None) -> torch.device:
    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if available["cuda"]:  # cuDNN's attention plans afresh for each shape of batch, and ours seldom repeat
        torch.backends.cuda.enable_cudnn_sdp(False)
    if requested is None:
        # On MPS, two threads can kill the process (pytorch issue 197805), so it has to be asked for.
        return torch.device("cuda" if available["cuda"] else "cpu")
    if not available.get(requested.partition(":")[0]):
        choices = ", ".join(name for name, present in available.items() if present)
        raise InputError(f"The device {requested!r} is not available. This computer has: {choices}.")
    return torch.device(requested)


def pick_precision(device: torch.device) -> Precision:
    """Half precision only where the hardware has it: emulated bf16 is slower than fp32."""
    if device.type == "cuda":
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    if device.type == "cpu" and _cpu_flags() & {"avx512_bf16", "amx_bf16"}:
        return "bf16"
    return "fp32"
