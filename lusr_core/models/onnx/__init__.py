"""Compile an encoder for ONNX Runtime, keep it in a cache, and run it without torch."""
