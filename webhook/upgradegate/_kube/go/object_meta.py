"""The Go type of every object's `metadata`."""

from typing import Final

from upgradegate._kube.go import json_decoding as go
from upgradegate._kube.go import times


def _in_whole_seconds(text: str) -> str:
    instant = times.parse_time(text)[0]
    return times.format_time(instant - instant % times.SECOND, 0)


TIME: Final = go.Scalar("string", (str,), parse=_in_whole_seconds)
_UID = go.named_string("types.UID")
_OWNER = go.Struct(
    "v1.OwnerReference",
    go.each(go.STRING, "apiVersion kind name")
    | {"uid": _UID, "controller": go.BOOL, "blockOwnerDeletion": go.BOOL},
    always_written=("apiVersion", "kind", "name", "uid"),
)
_MANAGER_FIELDS: dict[str, go.GoType] = {
    **go.each(go.STRING, "manager apiVersion fieldsType subresource"),
    "operation": go.named_string("v1.ManagedFieldsOperationType"),
    "time": TIME,
    "fieldsV1": go.ANY,
}
_MANAGER = go.Struct(
    "v1.ManagedFieldsEntry", _MANAGER_FIELDS, dropped_if_empty=_MANAGER_FIELDS.keys() - {"fieldsV1"}
)
_FIELDS: dict[str, go.GoType] = {
    **go.each(go.STRING, "name generateName namespace selfLink resourceVersion"),
    **go.each(go.INT64, "generation deletionGracePeriodSeconds"),
    **go.each(TIME, "creationTimestamp deletionTimestamp"),
    **go.each(go.map_of(go.STRING), "labels annotations"),
    "uid": _UID,
    "ownerReferences": go.list_of(_OWNER),
    "finalizers": go.list_of(go.STRING),
    "managedFields": go.list_of(_MANAGER),
}
OBJECT_META: Final = go.Struct(
    "v1.ObjectMeta", _FIELDS, dropped_if_empty=_FIELDS.keys() - {"deletionGracePeriodSeconds"}
)
