"""What `lint` says of our own files: gates, functions, overlays and configs."""
