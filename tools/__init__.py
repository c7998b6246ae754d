"""Programs that write the files which the project derives."""
