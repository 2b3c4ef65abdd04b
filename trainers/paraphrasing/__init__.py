"""Make training pairs and paraphrase attacks with a language model."""
