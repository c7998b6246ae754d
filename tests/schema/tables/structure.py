"""Embedded resources and list types."""

from tests.schema.tables.model import (
    ANYTHING,
    AS_SENT,
    INTEGER,
    TEXT,
    by_field,
    keyed_by,
    list_of,
    map_of,
    set_of,
    stored,
    undecodable,
    unknown,
)
from tests.support.crds import with_fields

EMBEDDED = {"type": "object", "x-kubernetes-embedded-resource": True}
POD = {"apiVersion": "v1", "kind": "Pod"}

EMBEDDED_RESOURCES = by_field(
    "embedded",
    pod=[
        EMBEDDED | ANYTHING,
        (POD | {"spec": {"a": 1}}, AS_SENT),
        (POD | {"metadata": {"labels": {"a": "b"}}}, AS_SENT),
        (POD | {"metadata": {"name": "Any Name"}}, AS_SENT),
        (
            POD | {"metadata": {"name": "a", "labels": {}}},
            stored(POD | {"metadata": {"name": "a"}}),
        ),
        ({}, ["pod.apiVersion: Required value", "pod.kind: Required value"]),
        (POD | {"kind": ""}, 'pod.kind: Invalid value: "": must not be empty'),
        (
            POD | {"kind": "A" * 64},
            f'pod.kind: Invalid value: "{"A" * 64}": may have mixed case, but should otherwise '
            "match: must be no more than 63 characters",
        ),
        (POD | {"kind": 1}, undecodable("pod.kind: Invalid value: 1: must be a string")),
        (
            POD | {"apiVersion": "a/b/c"},
            'pod.apiVersion: Invalid value: "a/b/c": unexpected GroupVersion string: a/b/c',
        ),
        (
            POD | {"metadata": {"name": "a/b"}},
            """pod.metadata.name: Invalid value: "a/b": may not contain '/'""",
        ),
        (POD | {"metadata": {"label": {}}}, unknown("pod.metadata.label")),
        ({"kind": "Pod"}, {"kind": "Pod"}, "pod.apiVersion: Required value"),
    ],
    typed=[
        EMBEDDED | with_fields(spec=TEXT),
        (POD | {"metadata": {"name": "a"}, "spec": ""}, AS_SENT),
        (POD | {"other": 1}, unknown("typed.other")),
    ],
    list=[
        list_of(EMBEDDED | ANYTHING),
        ([POD, {"kind": "Pod"}], "list[1].apiVersion: Required value"),
    ],
    map=[
        map_of(EMBEDDED | ANYTHING),
        ({"a": {"kind": "Pod"}}, "map[a].apiVersion: Required value"),
    ],
)

LIST_TYPES = by_field(
    "list-types",
    atomic=[list_of(TEXT), (["a", "a"], AS_SENT)],
    set=[
        set_of(TEXT),
        (["b", "a", "A"], AS_SENT),
        (["a", "a", "a"], 'set[1]: Duplicate value: "a"'),
        (["a", "b", "b", "a"], ['set[2]: Duplicate value: "b"', 'set[3]: Duplicate value: "a"']),
        (["a"], ["a", "a"], 'set[1]: Duplicate value: "a"'),
        # An object that was stored with a duplicate is spared the check.
        (["a", "a"], ["b", "b"], AS_SENT),
    ],
    mixed=[set_of(ANYTHING), ([1, True, "1"], AS_SENT)],
    map=[
        keyed_by("name", n=INTEGER),
        ([{"name": "a", "n": 1}, {"name": "b", "n": 1}], AS_SENT),
        ([{"name": "a", "n": 1}, {"name": "a", "n": 2}], 'map[1]: Duplicate value: {"name":"a"}'),
        ([{}], "map[0].name: Required value"),
    ],
    twoKeys=[
        keyed_by("a", "b"),
        ([{"a": "1", "b": "1"}, {"a": "1", "b": "2"}, {"a": "2", "b": "1"}], AS_SENT),
        ([{"a": "1", "b": "2"}] * 2, 'twoKeys[1]: Duplicate value: {"a":"1","b":"2"}'),
    ],
    nested=[
        map_of(list_of(set_of(INTEGER))),
        ({"a": [[1], [1, 1]]}, "nested[a][1][1]: Duplicate value: 1"),
    ],
)

TABLES = [EMBEDDED_RESOURCES, LIST_TYPES]
