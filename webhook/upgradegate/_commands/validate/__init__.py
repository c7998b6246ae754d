"""Checking manifest files: which CRD each object answers to, and where each error was written."""
