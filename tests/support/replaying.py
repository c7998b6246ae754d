"""Replaying the cases of gate suites on a real apiserver.

The server sets uids, times and generations itself, and fills in defaults, so it cannot hold every
case as written. Where its verdict is not the suite's, the rules must give the same one offline for
the objects that it did store.
"""

import re
from collections import Counter
from contextlib import ExitStack

from tests.gates.judging import cell, create, update
from tests.gates.situations.model import OVERRIDE, merged
from tests.support.gated import collection_of, creatable, path_of, try_create, try_patch

_CELLS = {"Allow": "allow", "Warn": "warn", "Override": "warn", "Deny": "deny"}
_SERVER_WARNING = re.compile(r"deprecated|^unknown field|^(metadata|spec)\.\S+: ")
_BUNDLE_VERSION = "olm.operatorframework.io/bundle-version"


class _Invalid(Exception):
    """The object is cut too short for the server, or its CRD is absent or of another release."""


def replay(plane, cases):
    """Count the writes by gate and by how they went, and describe each that went wrong."""
    counts, wrong = Counter(), []
    for case in _sample(cases):
        try:
            with ExitStack() as cleanup:
                for went, answer in _replay_case(plane, case, cleanup):
                    counts[case.gate.name, went] += 1
                    if went == "wrong":
                        wrong.append(f"{case.gate.name}: {case.name}: {answer}")
        except _Invalid:
            counts[case.gate.name, "invalid"] += len(case.attempts)
    return counts, wrong


def _sample(cases):
    """One case for each gate, state, set of verdicts and set of kinds."""

    def sort(case):
        objects = [attempt.write.new for attempt in case.attempts] + case.related
        kinds = frozenset((each["apiVersion"], each["kind"]) for each in objects)
        return case.gate.name, case.state, frozenset(each.verdict for each in case.attempts), kinds

    return {sort(case): case for case in reversed(cases) if case.attempts}.values()


def _replay_case(plane, case, cleanup):
    uids = {}
    old = case.stored and _store(plane, case.stored.old, uids, cleanup)
    others = (each for each in case.related if not old or _identity(each) != _identity(old))
    related = [_store(plane, source, uids, cleanup) for source in others]
    for attempt in case.attempts:
        if old:
            patch = _difference(attempt.write.old, attempt.write.new)
            reply = try_patch(plane, old, patch)
            # The server may have pruned a part of the patch.
            patch = _difference(old, reply.body) if reply.ok else patch
            offline = update(old, patch, related=related)
        else:
            new = _as_sent(attempt.write.new, uids)
            reply, offline = try_create(plane, new), create(new, related=related)
        ours = [text for text in reply.warnings if not _SERVER_WARNING.search(text)]
        answer = cell(reply.ok, ours)
        if reply.status in (400, 422):
            yield "invalid", reply.message
        elif not (reply.ok or (reply.status == 403 and "denied the request" in reply.message)):
            yield "wrong", reply.message
        elif answer == _CELLS[attempt.verdict]:
            yield answer, reply.message
        elif answer == cell(offline.allowed, offline.warnings):
            yield "as offline", reply.message
        else:
            yield "wrong", f"{answer} {reply.message} {ours}, but offline {offline}"


def _identity(source):
    return source["kind"], source["metadata"]["name"]


def _store(plane, source, uids, cleanup):
    sent = _as_sent(source, uids)
    # A revision may need an override to get in.
    if version := sent["metadata"].get("annotations", {}).get(_BUNDLE_VERSION):
        sent = merged(sent, {"metadata": {"annotations": {OVERRIDE: version}}})
    reply = plane.request("POST", collection_of(sent), creatable(sent))
    if reply.ok:
        path = path_of(sent)
        cleanup.callback(plane.request, "DELETE", path, {"propagationPolicy": "Background"})
        uids[source["metadata"].get("uid")] = reply.body["metadata"]["uid"]
        if sent.get("status"):
            status = _rebased(sent["status"], source["metadata"].get("generation", 1))
            reply = plane.request("PATCH", f"{path}/status", {"status": status})
    if reply.status in (400, 404, 422):
        raise _Invalid(reply.body)
    assert reply.ok, reply.message
    return reply.body


def _as_sent(source, uids):
    metadata = source["metadata"]
    owner = {"apiVersion": "example.com/v1", "kind": "Owner", "name": "owner"}
    owners = [
        {**owner, **each, "uid": uids.get(each.get("uid"), "gone")}
        for each in metadata.get("ownerReferences", ())
    ]
    changes = {
        "namespace": metadata.get("namespace") and "default",
        "ownerReferences": owners or None,
        **dict.fromkeys(("managedFields", "finalizers", "resourceVersion")),
    }
    return _completed(merged(source, {"metadata": changes}))


def _completed(source):
    """Add what the server requires of a built-in kind, and no gate reads."""
    if source["kind"] == "Pod":
        given = source.get("spec", {}).get("containers") or [{"name": "app"}]
        containers = [{"image": "app", **each} for each in given]
        return merged(source, {"spec": {"containers": containers}})
    status = source.get("status") or {}
    if source["apiVersion"] == "apps/v1" and "availableReplicas" in status:
        return {**source, "status": {"readyReplicas": status["availableReplicas"], **status}}
    return source


def _rebased(value, generation):
    """A new object is at generation 1, so what a status has observed moves with it."""
    if isinstance(value, list):
        return [_rebased(each, generation) for each in value]
    if not isinstance(value, dict):
        return value
    rebased = {key: _rebased(each, generation) for key, each in value.items()}
    seen = value.get("observedGeneration")
    if str(seen).isdigit():
        rebased["observedGeneration"] = type(seen)(max(int(seen) - generation + 1, 0))
    return rebased


def _difference(old, new):
    """The merge patch from one to the other."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    changed = (key for key in old.keys() | new.keys() if old.get(key) != new.get(key))
    return {key: _difference(old.get(key), new.get(key)) for key in changed}
