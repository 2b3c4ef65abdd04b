"""Scoring and embedding a corpus of any size, in one process or on Ray."""
