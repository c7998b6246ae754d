"""Faults of a CRD that installs. Suspects are found by reading, and only those are searched."""
