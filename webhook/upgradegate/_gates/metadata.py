"""Reading the metadata of an object that may have any shape."""

from datetime import UTC, datetime

from upgradegate._files import JsonObject


def metadata_entry(source: JsonObject, section: str, key: str) -> str | None:
    """One label or annotation."""
    try:
        value = source["metadata"][section][key]
    except (KeyError, TypeError):
        return None
    return value if isinstance(value, str) else None


def namespace_of(source: JsonObject) -> str:
    """Empty for an object that has none."""
    return str(metadata_of(source).get("namespace") or "")


def owner_uids(source: JsonObject) -> list[object]:
    owners = metadata_of(source).get("ownerReferences")
    listed = owners if isinstance(owners, list) else ()
    return [each["uid"] for each in listed if isinstance(each, dict) and each.get("uid")]


def timestamp(seconds: float) -> str:
    """A time as metadata spells it."""
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def metadata_of(source: JsonObject) -> JsonObject:
    metadata = source.get("metadata")
    return metadata if isinstance(metadata, dict) else {}
