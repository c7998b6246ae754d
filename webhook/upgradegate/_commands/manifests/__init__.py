"""What the commands that read manifests share."""
