"""Reaching the Kubernetes API: credentials and requests."""
