"""The networks in torch, for training, GPUs and other people's encoders."""

from ...extras import require

require("torch")
