"""Conformal thresholds, and their binding to the weights that they were fitted for."""
