"""A whole class's submissions, checked together."""
