"""One parser a format, each with `read(data) -> Reading`. `isolation.py` runs them."""
