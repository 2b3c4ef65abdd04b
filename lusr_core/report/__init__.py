"""Results as people read them: words, HTML, charts and CSV."""
