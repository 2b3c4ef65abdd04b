"""Which sentences of a text were kept from its drafts, reworded from them, or added."""
