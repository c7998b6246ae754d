"""The parts that the objects of the tests are made of."""

SINCE = "2026-03-14T09:12:41Z"
OVERRIDE = "upgradegate/override-to"
RECORD = "upgradegate/rollout"
OPTED_IN = {"upgradegate/gate": "enabled"}
# Stands for the stored object's uid, in its own metadata and in owner references.
UID = "00000000-0000-0000-0000-000000000000"


def without(rows, *names):
    return {row: patch for row, patch in rows.items() if row not in names}


def annotated(value):
    return {"metadata": {"annotations": {OVERRIDE: value}}}


def merged(base, *patches):
    """Apply JSON merge patches."""
    for patch in patches:
        if not isinstance(patch, dict):
            base = patch
            continue
        base = dict(base) if isinstance(base, dict) else {}
        for key, value in patch.items():
            base[key] = merged(base.get(key), value)
            if value is None:
                del base[key]
    return base


def condition(text, message="", generation=1):
    """A condition, from `Type=Status` or `Type=Status/Reason`."""
    name, _, rest = text.partition("=")
    status, _, reason = rest.partition("/")
    fields = {"type": name, "status": status, "reason": reason or "AsExpected", "message": message}
    observed = {} if generation is None else {"observedGeneration": generation}
    return {**fields, **observed, "lastTransitionTime": SINCE}


def resource(api_version, kind, name, spec, status=None, **metadata):
    metadata = {"name": name, "generation": 1, "uid": UID, "creationTimestamp": SINCE, **metadata}
    stored = {"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec}
    return stored if status is None else {**stored, "status": status}
