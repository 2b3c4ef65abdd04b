"""Documents that belong together, by style and by shared phrases."""
