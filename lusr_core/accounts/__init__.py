"""Which accounts in a corpus are run by a model, and how much of the corpus is generated."""
