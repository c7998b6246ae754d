"""What a schema accepts and refuses: witnesses, warnings, and what a new release breaks."""
