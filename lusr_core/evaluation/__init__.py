"""Metrics, and the measurement of LUSR's error rates."""
