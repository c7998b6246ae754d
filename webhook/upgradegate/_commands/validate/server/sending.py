"""An object in the form in which it is sent: with stand-ins for what only its cluster knows."""

import re
from contextlib import suppress
from ipaddress import ip_address, ip_network
from typing import Any
from zlib import crc32

from upgradegate._commands.control_plane.sealed import IPV4_RANGE, IPV6_RANGE
from upgradegate._commands.validate.server.questions import Question
from upgradegate._commands.validate.unknown_values import UnknownValues
from upgradegate._kube.go import names
from upgradegate._kube.go.json_decoding import decode_past_errors
from upgradegate._kube.objects import (
    DataPath,
    JsonObject,
    deep_copy,
    is_exported,
    metadata_of,
    value_at,
)
from upgradegate._schema.built_in import BuiltInKind
from upgradegate._schema.metadata import METADATA, MalformedMetadata, decode_metadata
from upgradegate._schema.prepare import SET_BY_THE_SERVER
from upgradegate._schema.registry import CrdMatch
from upgradegate._schema.write import prune

Target = BuiltInKind | CrdMatch
_PLACEHOLDER = re.compile(r"\$\{[^{}]*[{}]+|^ENC\[.*\]$", re.DOTALL)
_RANGES = {4: ip_network(IPV4_RANGE), 6: ip_network(IPV6_RANGE)}
# Above the address of the Service `kubernetes`, and below those that the server picks itself.
_FREE_ADDRESSES = range(2, 16)


def question_for(
    file: str, target: Target, data: JsonObject, old: JsonObject | None, *, literal: bool
) -> Question:
    is_old_exported = old is not None and is_exported(metadata_of(old))
    stand_ins = _StandIns(literal=literal)
    data = _sendable(target, data, stand_ins)
    if old is not None:
        old = target.write_path.read(old) if isinstance(target, CrdMatch) else old
        old = _sendable(target, old, stand_ins)
    is_service = (data["apiVersion"], data["kind"]) == ("v1", "Service")
    return Question(
        file=file,
        data=data,
        old=old,
        is_old_exported=is_old_exported,
        plural=target.crd.plural if isinstance(target, CrdMatch) else target.plural,
        crd=target.crd if isinstance(target, CrdMatch) else None,
        unknown_places=tuple(stand_ins.places),
        addresses=_move_cluster_ips(data, old) if is_service else {},
    )


def _sendable(target: Target, written: JsonObject, stand_ins: "_StandIns") -> JsonObject:
    data: JsonObject = deep_copy(written)
    # These are reported already, and an apply would stop at them.
    for *parent, key in _unknown_fields(target, data):
        value_at(data, parent).pop(key, None)
    data = stand_ins.fill(target, data)
    if data.get("metadata") is None:
        data["metadata"] = {}
    metadata = metadata_of(data)
    for field in SET_BY_THE_SERVER:
        metadata.pop(field, None)
    namespace = metadata.pop("namespace", None)
    if (target.crd if isinstance(target, CrdMatch) else target).namespaced:
        is_valid = isinstance(namespace, str) and not list(names.dns1123_label(namespace))
        metadata["namespace"] = namespace if is_valid else "default"
    is_pod = (data.get("apiVersion"), data.get("kind")) == ("v1", "Pod")
    # As the admission plugin would. It is off, since it also wants the account to exist.
    if is_pod and isinstance(spec := data.get("spec"), dict) and not spec.get("serviceAccountName"):
        spec["serviceAccountName"] = spec.get("serviceAccount") or "default"
    return data


def _unknown_fields(target: Target, data: JsonObject) -> list[DataPath]:
    if not isinstance(target, CrdMatch):
        return [field.parts for field in decode_past_errors(target.go_type, data)[1]]
    unknown = prune(target.write_path.schema, data, is_resource=True)[1]
    with suppress(MalformedMetadata):
        unknown += decode_metadata(data.get("metadata"), METADATA)[1]
    return [field.path.parts for field in unknown]


class _StandIns:
    """Values that are likely to be valid, so that the server goes on to judge the others."""

    def __init__(self, *, literal: bool) -> None:
        self._literal = literal
        self._numbers: dict[str, int] = {}
        self.places: list[DataPath] = []

    def fill(self, target: Target, data: JsonObject) -> JsonObject:
        if self._literal or not (unknown := UnknownValues.of(data)):
            return data
        self.places += unknown.places

        def as_words(value: Any) -> Any:
            if isinstance(value, dict):
                return {as_words(key): as_words(item) for key, item in value.items()}
            if isinstance(value, list):
                return list(map(as_words, value))
            if isinstance(value, str) and unknown.is_unknown(value):
                return _PLACEHOLDER.sub(lambda match: f"v{crc32(match[0].encode()):08x}", value)
            return value

        filled: JsonObject = as_words(data)
        if not isinstance(target, CrdMatch):
            self._fit_types(target, filled, unknown)
        return filled

    def _fit_types(self, kind: BuiltInKind, filled: JsonObject, unknown: UnknownValues) -> None:
        """Try a number, base64, a boolean and then nothing, wherever the decoder stops."""
        for attempt in range(4):
            for error in decode_past_errors(kind.go_type, filled)[2]:
                written = value_at(unknown.data, error.parts)
                if isinstance(written, str) and unknown.is_unknown(written):
                    number = self._numbers.setdefault(written, len(self._numbers) + 1)
                    choice = (number, "e30=", False, None)[attempt]
                    value_at(filled, error.parts[:-1])[error.parts[-1]] = choice


def _move_cluster_ips(data: JsonObject, old: JsonObject | None) -> dict[str, str]:
    """Move a Service's addresses into the server's ranges. Return the written ones by the new."""
    moved: dict[str, str] = {}

    def move(written: Any) -> Any:
        with suppress(ValueError, IndexError):
            if isinstance(written, str) and written not in moved and "%" not in written:
                addresses = _RANGES[ip_address(written).version]
                moved[written] = str(addresses[_FREE_ADDRESSES[len(moved)]])
        return moved.get(written, written) if isinstance(written, str) else written

    specs = [value_at(each, ["spec"]) for each in (data, old)]
    for spec in specs:
        if isinstance(spec, dict) and "clusterIP" in spec:
            spec["clusterIP"] = move(spec["clusterIP"])
        if isinstance(spec, dict) and isinstance(spec.get("clusterIPs"), list):
            spec["clusterIPs"] = list(map(move, spec["clusterIPs"]))
    if all(isinstance(spec, dict) for spec in specs):
        _assume_allocated(*specs)
    return {sent: written for written, sent in moved.items()}


def _assume_allocated(new: JsonObject, old: JsonObject) -> None:
    """Let the old Service have been given what the new one spells out, as its cluster may have."""
    if old.get("type") == "ExternalName":
        return
    if not old.get("clusterIP") and new.get("clusterIP") not in (None, "None"):
        old["clusterIP"] = new["clusterIP"]
    if not old.get("ipFamilies") and (family := value_at(new, ["ipFamilies", 0])):
        old["ipFamilies"] = [family]
    if old.get("externalTrafficPolicy") == "Local" and new.get("healthCheckNodePort"):
        old.setdefault("healthCheckNodePort", new["healthCheckNodePort"])
