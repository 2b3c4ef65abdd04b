"""Who wrote it: which family of models a text is nearest, and whether two texts share an author."""
