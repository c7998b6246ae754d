"""Gates, the state of a rollout, and the one table that decides a write."""

from upgradegate._rollout.lookup import Lookup, LookupFailed, Query, Reader

__all__ = ["Lookup", "LookupFailed", "Query", "Reader"]
