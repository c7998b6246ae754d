"""The webhook's rules, run on files as if they were applied one object after another."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from jsonpatch import apply_patch

from upgradegate._commands.findings import Finding, Severity
from upgradegate._commands.manifests import Identity, finding_at, identify
from upgradegate._commands.validate.objects import Subject
from upgradegate._commands.validate.unknown_values import LEFT_TO_UNKNOWN, may_be_the_same
from upgradegate._gates import FREEZES, Query, canonical, load_config
from upgradegate._kube.objects import DataPath, JsonObject, namespace_of, value_at, with_value
from upgradegate._schema.unknown import IsUnknown, UnknownText
from upgradegate._server.admission import ObjectsLookup, Policy, Verdict, write_request

_SERVER_METADATA = ("namespace", "uid", "generation")
_TEMPLATE = ("spec", "template")


class _Cluster:
    """What a gate can look up: the old objects, and those admitted so far."""

    def __init__(self, objects: Iterable[JsonObject]) -> None:
        self._objects: dict[object, JsonObject] = {}
        # The object under review names no namespace, though its kind has one.
        self.is_in_default = False
        for obj in objects:
            self.store(obj)

    def store(self, obj: JsonObject) -> None:
        if identity := identify(obj):
            namespace = identity.namespace or "default"
            # It would be in no namespace's list, and so cover nothing.
            if identity.group == FREEZES.group:
                obj = with_value(obj, ("metadata", "namespace"), namespace)
            self._objects[identity.group, identity.kind, namespace, identity.name] = obj

    def find(self, query: Query, timeout: float) -> list[JsonObject]:
        lookup = ObjectsLookup(self._objects.values())
        found = lookup.find(query, timeout)
        is_for_freezes = (query.group, query.plural) == (FREEZES.group, FREEZES.plural)
        if is_for_freezes and self.is_in_default and query.namespace != "default":
            return [*found, *lookup.find(replace(query, namespace="default"), timeout)]
        return found


class Webhook:
    def __init__(self, config_path: Path | None, old_objects: Iterable[JsonObject]) -> None:
        self._config = load_config(config_path)
        self._cluster = _Cluster(old_objects)
        self._policy = Policy(self._config, self._cluster)

    def review(
        self, subject: Subject, new: JsonObject, old: JsonObject | None, *, namespaced: bool
    ) -> list[Finding]:
        """Judge `new`, which is what the server makes of the subject."""
        document, unknown = subject.document, subject.unknown
        path = _first_change(new.get("spec"), (old or {}).get("spec"), ("spec",)) or ()
        self._cluster.is_in_default = namespaced and not namespace_of(new)
        admitted, verdict = self._admit(new, old)
        findings = [
            finding_at(document, path, "Warning", warning, severity=Severity.WARNING)
            for warning in verdict.warnings
        ]
        if verdict.allowed:
            # A create drops the status, but a related object is given for the sake of it.
            self._cluster.store(document.data | admitted)
            return findings
        code, hint = "Denied", ""
        if unknown and self._may_admit(_unchanged_where(unknown.is_unknown, new, old), old):
            code, hint = LEFT_TO_UNKNOWN, "whether it is denied depends on an unknown value"
        return [finding_at(document, path, code, verdict.message, hint=hint), *findings]

    def _admit(self, new: JsonObject, old: JsonObject | None) -> tuple[JsonObject, Verdict]:
        # This is where an update is held.
        if old and (patch := self._policy.mutate(write_request(new, old)).patch):
            new = apply_patch(new, patch)
        return new, self._policy.validate(write_request(new, old))

    def _may_admit(self, new: JsonObject, old: JsonObject | None) -> bool:
        return self._admit(_with_stored_template(new, old or {}), old)[1].allowed

    def review_as_written(
        self, subject: Subject, new: JsonObject, old: JsonObject | None, *, namespaced: bool
    ) -> list[Finding]:
        """Judge an object that has no schema, and so no defaults.

        An update keeps what only the server writes.
        """
        if old and isinstance(new.get("metadata"), dict):
            kept = {key: old["metadata"][key] for key in _SERVER_METADATA if key in old["metadata"]}
            new = new | {"metadata": new["metadata"] | kept, "status": old.get("status") or {}}
            new = _with_stored_template(new, old)
        return self.review(subject, new, old, namespaced=namespaced)

    def denies_pruning(self, identity: Identity, path: DataPath) -> bool:
        return ".".join(map(str, path)) in self._protected_fields(identity)

    def _protected_fields(self, identity: Identity) -> Iterator[str]:
        for overlay in self._config.overlays:
            kinds = [(resource.group, resource.kind) for resource in overlay.resources]
            if (identity.group, identity.kind) in kinds:
                yield from overlay.deny_if_pruned


def _with_stored_template(new: JsonObject, old: JsonObject) -> JsonObject:
    """Return `new` with the old pod template, if only defaults and spelling tell the two apart."""
    written, stored = value_at(new, _TEMPLATE), value_at(old, _TEMPLATE)
    is_workload = str(new.get("apiVersion")).startswith("apps/")
    if not (is_workload and isinstance(written, dict) and isinstance(stored, dict)):
        return new
    return with_value(new, _TEMPLATE, stored) if canonical(written) == canonical(stored) else new


def _unchanged_where(is_unknown: IsUnknown, new: Any, old: Any) -> Any:
    """Return `new` with the stored value for each unknown one that may be it.

    Any other fits every schema.
    """
    if isinstance(new, dict):
        return {k: _unchanged_where(is_unknown, v, value_at(old, [k])) for k, v in new.items()}
    if isinstance(new, list):
        return [_unchanged_where(is_unknown, v, value_at(old, [i])) for i, v in enumerate(new)]
    if isinstance(new, str) and is_unknown(new):
        return old if old is not None and may_be_the_same(new, str(old)) else UnknownText(new)
    return new


def _first_change(new: Any, old: Any, path: DataPath) -> DataPath | None:
    """Return the path of the first edit, for a verdict, which names no field."""
    if new == old:
        return None
    if isinstance(new, dict) and isinstance(old, dict):
        changes = (_first_change(value, old.get(key), (*path, key)) for key, value in new.items())
        return next(filter(None, changes), path)
    return path
