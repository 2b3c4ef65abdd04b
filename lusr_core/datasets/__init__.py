"""Readers and cleaning for labelled corpora."""
