"""Faults of a CRD that installs. Suspects are found by reading, and only those are searched."""

from upgradegate._analysis.warnings.survey import find_warnings
