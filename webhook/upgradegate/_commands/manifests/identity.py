"""A document's apiVersion, kind, namespace and name."""

from typing import Any, NamedTuple

_TYPE_KEYS = {"apiversion", "kind"}


class Identity(NamedTuple):
    """What names an object. A part that is missing, or is not text, is empty."""

    api_version: str
    kind: str
    namespace: str
    name: str

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]

    @property
    def version(self) -> str:
        return self.api_version.rpartition("/")[2]

    @property
    def qualified_kind(self) -> str:
        return f"{self.kind}.{self.group}" if self.group else self.kind

    @property
    def kind_spellings(self) -> tuple[str, ...]:
        prefixed = (f"{prefix}/{self.kind}" for prefix in (self.group, self.api_version))
        return self.kind, self.qualified_kind, *prefixed

    def __str__(self) -> str:
        name = f"{self.namespace}/{self.name}" if self.namespace and self.name else self.name
        return f"{self.kind} {name}".strip()


def identify(data: object) -> Identity | None:
    """Return a document's identity.

    None for YAML that is not meant for Kubernetes, such as a chart's values or Chart.yaml.
    """
    if not isinstance(data, dict):
        return None
    api_version, kind = _text(data, "apiVersion"), _text(data, "kind")
    metadata = data.get("metadata")
    has_body = isinstance(metadata, dict) or isinstance(data.get("spec"), dict)
    if not ((api_version and kind) or (has_body and _TYPE_KEYS & set(map(str.lower, data)))):
        return None
    return Identity(api_version, kind, _text(metadata, "namespace"), _text(metadata, "name"))


def _text(mapping: Any, key: str) -> str:
    value = mapping.get(key) if isinstance(mapping, dict) else None
    return value if isinstance(value, str) else ""
