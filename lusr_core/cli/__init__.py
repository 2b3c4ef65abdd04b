"""The `lusr` command: one module a command. Each imports its models late, so that `--help` answers at once."""
