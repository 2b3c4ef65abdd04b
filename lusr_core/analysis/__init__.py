"""Punctuation statistics and probes."""
