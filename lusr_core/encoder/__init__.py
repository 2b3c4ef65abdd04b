"""The style encoder: weights, hardware and batching."""
