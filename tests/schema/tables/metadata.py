"""What the server requires of metadata, and what it sets there itself."""

from tests.schema.tables.model import INTEGER, TEXT, Case, Table, undecodable
from tests.support.crds import with_fields

OWNER = {"apiVersion": "v1", "kind": "Pod", "name": "p", "uid": "1"}
_ENDS = "and must start and end with an alphanumeric character"
_NOT_A_SUBDOMAIN = (
    "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or "
    f"'.', {_ENDS} (e.g. 'example.com', regex used for validation is "
    r"'[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*')"
)
_LONG = "a" * 64
_LONG_NAME_PART = f'Invalid value: "{_LONG}": name part must be no more than 63 characters'


def named(**metadata):
    return {"metadata": {"name": "a", **metadata}}


def placed(**metadata):
    """As the server stores it."""
    return named(**{"namespace": "default", "generation": 1, **metadata})


def kept(case_name, **metadata):
    return Case(case_name, named(**metadata), placed(**metadata))


def refused(case_name, error, **metadata):
    return Case(case_name, named(**metadata), error)


METADATA = Table(
    "metadata",
    {},
    [
        kept("the longest name", name="a" * 253),
        refused(
            "too long a name",
            f'metadata.name: Invalid value: "{"a" * 254}": must be no more than 253 characters',
            name="a" * 254,
        ),
        refused(
            "a capital in the name",
            f'metadata.name: Invalid value: "A": {_NOT_A_SUBDOMAIN}',
            name="A",
        ),
        refused(
            "no name", "metadata.name: Required value: name or generateName is required", name=""
        ),
        kept("a prefix beside a name", generateName="b-"),
        kept("labels", labels={"example.com/a": "", "b": "a" * 63}),
        refused("a long label key", f"metadata.labels: {_LONG_NAME_PART}", labels={_LONG: ""}),
        refused(
            "a long label value",
            f'metadata.labels: Invalid value: "{_LONG}": must be no more than 63 characters',
            labels={"a": _LONG},
        ),
        refused(
            "a capital in a label's domain",
            f'metadata.labels: Invalid value: "A/b": prefix part {_NOT_A_SUBDOMAIN}',
            labels={"A/b": ""},
        ),
        refused(
            "a number as a label",
            undecodable(
                "json: cannot unmarshal number into Go struct field ObjectMeta.labels of "
                "type string"
            ),
            labels={"a": 1},
        ),
        kept("a capital in an annotation's domain", annotations={"A/b": "any text"}),
        refused(
            "a long annotation key",
            f"metadata.annotations: {_LONG_NAME_PART}",
            annotations={_LONG: ""},
        ),
        refused(
            "annotations one byte too large",
            "metadata.annotations: Too long: may not be more than 262144 bytes",
            annotations={"a": "é" * 2**17},
        ),
        Case("empty fields", named(labels={}, finalizers=[], annotations=None), placed()),
        Case("a null label", named(labels={"a": None}), placed(labels={"a": ""})),
        kept("finalizers", finalizers=["example.com/a", "orphan"]),
        refused("a long finalizer", f"metadata.finalizers: {_LONG_NAME_PART}", finalizers=[_LONG]),
        refused(
            "opposed finalizers",
            'metadata.finalizers: Invalid value: ["orphan","foregroundDeletion"]: '
            "finalizer orphan and foregroundDeletion cannot be both set",
            finalizers=["orphan", "foregroundDeletion"],
        ),
        Case(
            "a finalizer with no domain",
            named(finalizers=["a"]),
            placed(finalizers=["a"]),
            warnings=(
                'metadata.finalizers: "a": '
                "prefer a domain-qualified finalizer name to avoid accidental "
                "conflicts with other finalizer writers",
            ),
        ),
        Case(
            "such a finalizer, kept",
            named(finalizers=["a"]),
            placed(finalizers=["a"]),
            old=named(finalizers=["a"]),
        ),
        Case(
            "a new finalizer during deletion",
            named(finalizers=["a/a", "a/b"]),
            "metadata.finalizers: Forbidden: no new finalizers can be added if the object is being "
            'deleted, found new finalizers []string{"a/b"}',
            old=named(finalizers=["a/a"], deletionTimestamp="2026-01-01T00:00:00Z"),
        ),
        kept(
            "one controller",
            ownerReferences=[
                OWNER | {"controller": True},
                OWNER | {"uid": "2", "controller": False},
            ],
        ),
        refused(
            "an owner with no uid",
            'metadata.ownerReferences.uid: Invalid value: "": must not be empty',
            ownerReferences=[OWNER | {"uid": ""}],
        ),
        refused(
            "an Event as owner",
            'metadata.ownerReferences: Invalid value: {"apiVersion":"v1","kind":"Event","name":"p",'
            '"uid":"1"}: /v1, Kind=Event is disallowed from being an owner',
            ownerReferences=[OWNER | {"kind": "Event"}],
        ),
        refused(
            "two controllers",
            'metadata.ownerReferences: Invalid value: [{"apiVersion":"v1","kind":"Pod","name":"p",'
            '"uid":"1","controller":true},{"apiVersion":"v1","kind":"Pod","name":"q","uid":"1",'
            '"controller":true}]: Only one reference can have Controller set to true. '
            'Found "true" in references for Pod/p and Pod/q',
            ownerReferences=[OWNER | {"name": name, "controller": True} for name in "pq"],
        ),
        Case(
            "a repeated owner",
            named(ownerReferences=[OWNER, OWNER]),
            placed(ownerReferences=[OWNER]),
            warnings=(
                ".metadata.ownerReferences contains duplicate entries; API server dedups owner "
                "references in 1.20+, and may reject such requests as early as 1.24; "
                "please fix your requests; duplicate UID(s) observed: 1",
            ),
        ),
    ],
)

_SPEC = {"spec": {"a": "x", "size": 1}}
_LABELLED = {"labels": {"a": "b"}}
SET_BY_THE_SERVER = Table(
    "server-set",
    {"spec": with_fields(a=TEXT, size=INTEGER | {"default": 1}), "status": TEXT},
    [
        Case("the namespace and generation", named(generation=7), placed()),
        Case(
            "no deletion on create",
            named(deletionTimestamp="2026-01-01T00:00:00Z", deletionGracePeriodSeconds=1),
            placed(),
        ),
        Case("no change", _SPEC, placed() | _SPEC, old=_SPEC),
        Case("a new spec", _SPEC, placed(generation=2) | _SPEC, old={"spec": {"a": "y"}}),
        Case("a new label", named(**_LABELLED), placed(**_LABELLED), old={}),
        Case("a removed label", {}, placed(), old=named(**_LABELLED)),
        Case("a generation sent with an update", named(generation=7), placed(), old={}),
        Case(
            "a default that the old object lacks", _SPEC, placed() | _SPEC, old={"spec": {"a": "x"}}
        ),
        Case(
            "a status with no subresource",
            {"status": "b"},
            placed(generation=2) | {"status": "b"},
            old={"status": "a"},
        ),
        Case(
            "another name",
            named(name="b"),
            "the name of the object (b) does not match the name on the URL (a)",
            old={},
        ),
        Case(
            "another namespace",
            named(namespace="b"),
            "the namespace of the provided object does not match the namespace sent on the request",
            old={},
        ),
    ],
)

CLUSTER_SCOPED = Table(
    "cluster-scoped",
    {},
    [Case("no namespace", named(namespace="default"), named(generation=1))],
    scope="Cluster",
)

TABLES = [METADATA, SET_BY_THE_SERVER, CLUSTER_SCOPED]
