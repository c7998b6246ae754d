"""What the commands that ask a cluster share."""
