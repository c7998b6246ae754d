"""What `diff` does with files."""
