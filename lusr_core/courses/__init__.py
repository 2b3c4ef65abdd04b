"""What a teacher keeps between assignments."""
