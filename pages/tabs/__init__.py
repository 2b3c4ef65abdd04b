"""One module a tab, with layout and wiring only."""
