"""The detectors and encoders that the papers compare against."""
