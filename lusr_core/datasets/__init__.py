"""Readers for the labelled corpora that users calibrate on."""
