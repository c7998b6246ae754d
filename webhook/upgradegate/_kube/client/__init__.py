"""Reaching the Kubernetes API: credentials, requests and discovery."""
