"""Labelled corpora, metrics and protocols."""
