"""The models that score spans of a text, behind one protocol."""
