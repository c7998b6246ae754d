"""Text as the server's Go libraries read and write it, error messages included."""
