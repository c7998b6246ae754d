"""Reasons for an upgrade of an idle object to wait. Each is one file, listed in `decision.py`."""
