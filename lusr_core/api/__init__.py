"""The HTTP API: the command line's JSON rows, for texts or files that are posted."""
