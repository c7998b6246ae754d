"""The write path by example. One test asks the validator, and another a real server."""

from tests.schema.tables import (
    decoding,
    formats,
    keywords,
    metadata,
    ratcheting,
    rules,
    structure,
    subresources,
)

TABLES = [
    *decoding.TABLES,
    *metadata.TABLES,
    *subresources.TABLES,
    *keywords.TABLES,
    *formats.TABLES,
    *structure.TABLES,
    *rules.TABLES,
    *ratcheting.TABLES,
]
