"""Revisions as operator-controller creates them, from a Helm release or afresh."""

from tests.gates.situations import olm
from tests.gates.situations.model import UID, condition, merged

MIGRATED = "olm.operatorframework.io/migrated-from-helm"
LABELLED = {"metadata": {"labels": {MIGRATED: "true"}}}
ARCHIVED = {"spec": {"lifecycleState": "Archived"}}


def extension(name, installed="2.0.0"):
    source = olm.extension("True/Succeeded", version="2.0.0", installed=installed)
    return merged(source, {"metadata": {"name": name}})


def owned_by(name, uid=UID):
    owner = {"apiVersion": olm.API_VERSION, "kind": "ClusterExtension", "name": name, "uid": uid}
    return {"metadata": {"ownerReferences": [owner]}}


def revision(kind, owner, number=1, version="2.0.0", protection="Prevent"):
    entry = {"object": {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": owner}}}
    spec = {"phases": [{"name": "deploy", "objects": [entry]}]}
    (spec if kind == "ClusterObjectSet" else entry)["collisionProtection"] = protection
    metadata = {"name": f"{owner}-{number}", "labels": {f"{olm.PREFIX}owner-name": owner}}
    own = {"metadata": metadata, "spec": spec}
    return merged(olm.revision(kind, number, version), own, owned_by(owner))


def migration(kind, owner, version="2.0.0"):
    """Without the label, as operator-controller v1.7.0 writes it."""
    return revision(kind, owner, version=version, protection="None")


def conditions_of(stored):
    return {each["type"]: each["status"] for each in stored.get("status", {}).get("conditions", ())}


def failing_probe(message, *conditions):
    failure = condition("Available=False/ProbeFailure", message)
    return {"status": {"conditions": [failure, *map(condition, conditions)]}}


def readoption(kind, owner):
    """The revision 2 that follows `migration`, once it has found its object unready."""
    return merged(revision(kind, owner, 2), failing_probe(f"Object ConfigMap.v1 /{owner}: unready"))
