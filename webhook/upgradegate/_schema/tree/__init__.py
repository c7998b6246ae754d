"""The one schema tree, which the write path and lint both walk."""

from upgradegate._schema.tree.tree import Schema, once_per_schema

__all__ = ["Schema", "once_per_schema"]
