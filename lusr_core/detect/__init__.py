"""Zero-shot detection: does a text read as machine-written?"""
