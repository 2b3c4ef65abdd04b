"""One parser a format, each with `parse(data) -> list[str]`. `isolation.py` runs them."""
