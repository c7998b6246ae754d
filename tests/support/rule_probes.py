"""Asking the server and our engine about the same CRD of rules, and comparing their answers."""

import re
from collections import Counter

from tests.support.crds import crd_of, served, served_open
from tests.support.other_releases import is_formatted_otherwise, release_of
from tests.support.waiting import eventually
from upgradegate._commands.control_plane.crds import CRDS
from upgradegate._schema.errors import ROOT
from upgradegate._schema.tree import Schema
from upgradegate._schema.write.ratchet import ABSENT
from upgradegate._schema.write.rules.check import check_rules

GROUP = "rules.test"


def showing(expression, label):
    """A rule that always fails, with the expression's value or error in its message."""
    return {
        "rule": f"[{expression}\n].size() == 0",
        "message": label,
        "messageExpression": f"'{label} %s'.format([dyn([{expression}\n])])",
    }


def make_crd(name, schema):
    return crd_of(name.title(), GROUP, served("v1", schema), served_open("loose"), scope="Cluster")


def with_spec(properties, rules):
    spec = {"type": "object", "properties": properties, "x-kubernetes-validations": rules}
    return {"type": "object", "properties": {"spec": spec}}


def refusals(plane, properties, rules):
    """Why the server would not install each rule that it refuses, by the rule's index."""
    reply = plane.request(
        "POST", f"{CRDS}?dryRun=All", make_crd("trial", with_spec(properties, rules))
    )
    causes = [] if reply.ok else reply.body["details"]["causes"]
    return {
        int(found[1]): cause["message"]
        for cause in reversed(causes)
        if (found := re.search(r"validations\[(\d+)\]", cause["field"]))
        and "contributed to" not in cause["message"]
    }


def differences(answers):
    """What only the server said, and what only we said."""
    theirs, ours = answers
    return sorted(theirs - ours), sorted(ours - theirs)


class Probe:
    """An installed CRD. Its methods return the server's errors and ours, as two Counters."""

    def __init__(self, plane, name, schema):
        self.plane = plane
        self.kind = name.title()
        self.schema = Schema(schema)
        self.version = release_of(plane)
        self.path = plane.install_crd(make_crd(name, schema))
        self.loose_path = self.path.replace("/v1/", "/loose/")
        eventually(lambda: plane.request("GET", self.loose_path).ok)

    def create(self, content):
        obj = self._object(content, "v1", {"name": "probe"})
        return self._compare(
            self.plane.request("POST", f"{self.path}?dryRun=All", obj), obj, ABSENT
        )

    def update(self, content, old_content):
        stored = self._object(old_content, "loose", {"generateName": "probe-"})
        name = self.plane.request("POST", self.loose_path, stored).body["metadata"]["name"]
        old = self.plane.request("GET", f"{self.path}/{name}").body
        obj = self._object(content, "v1", old["metadata"])
        reply = self.plane.request("PUT", f"{self.path}/{name}?dryRun=All", obj)
        return self._compare(reply, obj, old)

    def _object(self, content, version, metadata):
        return {
            "apiVersion": f"{GROUP}/{version}",
            "kind": self.kind,
            "metadata": metadata,
            **content,
        }

    def _compare(self, reply, obj, old):
        assert reply.ok or reply.status == 422, reply.message
        causes = [] if reply.ok else reply.body["details"]["causes"]
        theirs = Counter(f"{cause['field']}: {cause['message']}" for cause in causes)
        theirs.update(f"warning: {warning}" for warning in reply.warnings)
        ratcheted = []
        errors = check_rules(
            self.schema, obj, old, path=ROOT, version=self.version, ratcheted=ratcheted
        )
        ours = Counter(error.render(self.version) for error in errors)
        ours.update({f"warning: {error.render(self.version)}" for error in ratcheted})
        return tuple(
            Counter(
                text for text in said.elements() if not is_formatted_otherwise(self.plane, text)
            )
            for said in (theirs, ours)
        )
