"""The detectors that the LUSR paper compares against."""
