"""Trainers for the papers' baselines and the punctuation experiments."""
