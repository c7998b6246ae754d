"""Suites for gates: what a cluster holds, some writes, and what the gate must answer."""
