"""A map of texts, by style or by meaning."""
