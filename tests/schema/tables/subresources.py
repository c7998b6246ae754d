"""The status and scale subresources."""

from tests.schema.tables.metadata import named, placed
from tests.schema.tables.model import (
    ANYTHING,
    AS_SENT,
    SHORT,
    TEXT,
    Case,
    Table,
    ruled,
    set_of,
    too_long,
)
from tests.support.crds import with_fields

_OLD = {"spec": "a", "status": {"code": "a"}}
_NEW = {"spec": "b", "status": {"code": "b"}}


def status_write(name, status, expected, old_status=None):
    return Case(name, {"status": status}, expected, {"status": old_status or {}}, to_status=True)


STATUS = Table(
    "status",
    {"spec": SHORT, "status": with_fields(code=SHORT, tags=set_of(TEXT))},
    [
        Case("a create drops it unchecked", {"status": {"code": "abc"}}, {}),
        Case(
            "an update keeps the old one", _NEW, placed(generation=2) | _OLD | {"spec": "b"}, _OLD
        ),
        Case("an update cannot add one", {"status": {"code": "b"}}, placed(), old={}),
        Case("an update cannot remove it", {"spec": "a"}, placed() | _OLD, _OLD),
        Case(
            "its write keeps all else",
            named(labels={"a": "b"}) | _NEW,
            placed() | _NEW | {"spec": "a"},
            _OLD,
            to_status=True,
        ),
        Case("its write can remove it", {}, {"spec": "a"}, _OLD, to_status=True),
        Case(
            "its write checks no spec",
            _NEW | {"spec": "abc"},
            _NEW | {"spec": "a"},
            _OLD,
            to_status=True,
        ),
        status_write("its write checks keywords", {"code": "abc"}, too_long("status.code")),
        status_write(
            "its write checks lists", {"tags": ["a", "a"]}, 'status.tags[1]: Duplicate value: "a"'
        ),
        status_write("its write ratchets", {"code": "abc", "tags": []}, AS_SENT, {"code": "abc"}),
    ],
    subresources={"status": {}},
)

STATUS_RULES = Table(
    "status-rules",
    {
        "status": ruled(
            with_fields(code=SHORT),
            "self.code >= oldSelf.code",
            message="no way back",
        )
        | {"default": {"code": "a"}}
    },
    [
        Case(
            "a default shows after a create", {"status": {"code": "b"}}, {"status": {"code": "a"}}
        ),
        status_write("forwards", {"code": "c"}, AS_SENT, {"code": "b"}),
        status_write(
            "backwards",
            {"code": "b"},
            'status: Invalid value: "object": no way back',
            {"code": "c"},
        ),
    ],
    subresources={"status": {}},
)

_PATHS = {
    "specReplicasPath": ".spec.n",
    "statusReplicasPath": ".status.n",
    "labelSelectorPath": ".status.selector",
}
SCALE = Table(
    "scale",
    {"spec": ANYTHING, "status": ANYTHING},
    [
        Case("no replicas", {"spec": {}}, AS_SENT),
        Case("zero", {"spec": {"n": 0}}, AS_SENT),
        Case("the most", {"spec": {"n": 2**31 - 1}}, AS_SENT),
        Case(
            "negative",
            {"spec": {"n": -1}},
            ".spec.n: Invalid value: -1: should be a non-negative integer",
        ),
        Case(
            "too many",
            {"spec": {"n": 2**31}},
            ".spec.n: Invalid value: 2147483648: should be less than or equal to 2147483647",
        ),
        Case(
            "text",
            {"spec": {"n": "1"}},
            ".spec.n: Invalid value: 0: .spec.n accessor error: "
            "1 is of the type string, expected int64",
        ),
        Case(
            "no ratcheting",
            {"spec": {"n": -1}},
            ".spec.n: Invalid value: -1: should be a non-negative integer",
            old={"spec": {"n": -1}},
        ),
        status_write("a status", {"n": 1, "selector": "a=b"}, AS_SENT),
        status_write(
            "a negative status",
            {"n": -1},
            ".status.n: Invalid value: -1: should be a non-negative integer",
        ),
        status_write(
            "a number as the selector",
            {"selector": 1},
            '.status.selector: Invalid value: "": .status.selector accessor error: '
            "1 is of the type int64, expected string",
        ),
        Case(
            "a status beside a bad spec",
            {"status": {"n": 1}},
            {"spec": {"n": -1}, "status": {"n": 1}},
            old={"spec": {"n": -1}},
            to_status=True,
        ),
    ],
    subresources={"status": {}, "scale": _PATHS},
)

NO_STATUS = Table(
    "no-status",
    {"status": ANYTHING},
    [status_write("its write finds nothing", {}, 'widgets.no-status.example.com "a" not found')],
)

TABLES = [STATUS, NO_STATUS, STATUS_RULES, SCALE]
