"""The commands: their flags, output and exit codes."""
