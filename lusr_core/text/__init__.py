"""From raw characters to the windows that the encoder reads."""
