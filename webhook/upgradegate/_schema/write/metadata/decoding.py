"""Metadata goes through a Go struct, which drops unknown and empty fields and checks types."""

from typing import Any

from upgradegate._kube.go.json_decoding import DecodeError, decode
from upgradegate._kube.go.object_meta import OBJECT_META
from upgradegate._kube.objects import JsonObject
from upgradegate._schema.errors import BadRequest, FieldPath, UnknownField


class MalformedMetadata(BadRequest):
    """Metadata that does not fit its Go type."""


def decode_metadata(value: Any, path: FieldPath) -> tuple[JsonObject, list[UnknownField]]:
    """The metadata as the server keeps it, and its unknown fields. Raises MalformedMetadata."""
    try:
        metadata, extra = decode(OBJECT_META, value)
    except DecodeError as error:
        raise MalformedMetadata(path.pointing_at(*error.parts), str(error)) from None
    return metadata, [UnknownField(path.join(field.parts), field.known) for field in extra]
