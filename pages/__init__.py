"""The app: one module a tab, with layout and wiring only."""
