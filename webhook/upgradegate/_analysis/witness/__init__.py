"""A search for the writes that show what a schema accepts and refuses."""
