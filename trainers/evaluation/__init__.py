"""Measure error rates, and run sweeps and hold-out plans."""
