"""Zero-shot and few-shot detectors, their calibration and their results."""
