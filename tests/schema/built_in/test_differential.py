"""Built-in kinds beside a real server that has its alpha and beta APIs switched on."""

import json
import random
import re
import subprocess
from collections import Counter
from typing import NamedTuple

import pytest

from tests.schema.built_in import damage
from tests.support.fuzzing import fuzz_cases, fuzz_seed
from upgradegate._kube.go.text import marshal
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.built_in.table import KindName, find_kind, releases_by_kind
from upgradegate._schema.built_in.write import Written, check_write
from upgradegate._schema.errors import Reason


class Served(NamedTuple):
    name: KindName
    namespaced: bool
    path: str
    can_create: bool


class Server:
    def __init__(self, plane):
        self.plane = plane
        self.release = KubeVersion.parse(plane.version)
        self.definitions = plane.request("GET", "/openapi/v2").body["definitions"]
        self.schemas = {
            KindName("{group}/{version}".format(**kind).lstrip("/"), kind["kind"]): schema
            for schema in self.definitions.values()
            for kind in schema.get("x-kubernetes-group-version-kind", ())
        }
        self.served = list(self._discover())
        self._valid = damage.valid_objects()

    def _discover(self):
        groups = self.plane.request("GET", "/apis").body["groups"]
        versions = [each["groupVersion"] for group in groups for each in group["versions"]]
        for version in ["v1", *versions]:
            root = "/api/v1" if version == "v1" else f"/apis/{version}"
            for resource in self.plane.request("GET", root).body["resources"]:
                if "/" not in resource["name"]:
                    scope = "namespaces/default/" if resource["namespaced"] else ""
                    name, path = (
                        KindName(version, resource["kind"]),
                        f"{root}/{scope}{resource['name']}",
                    )
                    yield Served(name, resource["namespaced"], path, "create" in resource["verbs"])

    def valid_object(self, served):
        """None for the few kinds that need a node, a pod or a user."""
        body = self._valid.get(" ".join(served.name), self._valid.get(served.name.kind))
        return None if body is None else bare_object(served) | body

    def create(self, served, obj):
        path = f"{served.path}?dryRun=All&fieldValidation=Strict"
        return self.plane.request("POST", path, marshal(obj).encode())  # spelt as kubectl would

    def ours(self, served, obj):
        return check_write(find_kind(served.name, self.release), Written(obj))


def bare_object(served):
    api_version, kind = served.name
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": "sample"}}


@pytest.fixture(scope="module")
def server(new_control_plane, kube_assets):
    gates = "AllAlpha=true,AllBeta=true"
    # The one gate that changes a rule for names, where we answer as its default does.
    if "RelaxedServiceNameValidation=true|false (ALPHA" in subprocess.check_output(
        [kube_assets / "kube-apiserver", "--help"], text=True
    ):
        gates += ",RelaxedServiceNameValidation=false"
    flags = (
        f"--feature-gates={gates}",
        "--runtime-config=api/all=true",
        "--disable-admission-plugins=ServiceAccount",
    )
    with new_control_plane(apiserver_flags=flags) as plane:
        yield Server(plane)


def test_the_table_has_the_kinds_that_the_server_has(server):
    names = [name for name, releases in releases_by_kind().items() if server.release in releases]
    kinds = [find_kind(name, server.release) for name in names]
    assert {each.name: (each.namespaced, each.plural) for each in kinds} == {
        each.name: (each.namespaced, each.path.rpartition("/")[2]) for each in server.served
    }


def without_go_names(message):
    """OpenAPI names neither the structs that Go embeds nor its string and map types."""
    return re.sub(r" into Go .*", "", message)


def test_a_damaged_field_gets_the_decoders_answer(server):
    chooser, seen, differences = random.Random(fuzz_seed()), Counter(), []
    kinds = [e for e in server.served if e.can_create and e.name.kind != "CustomResourceDefinition"]
    # Half of the cases go to the large kinds that everyone writes.
    common = [each for each in kinds if each.name.group in ("", "apps", "batch")]
    for _ in range(fuzz_cases(600)):
        served = chooser.choice(chooser.choice([kinds, common]))
        whole = server.valid_object(served) or bare_object(served)
        schema = server.schemas[served.name]
        obj = damage.with_damaged_field(chooser, whole, schema, server.definitions)
        reply, ours = server.create(served, obj), server.ours(served, obj)
        theirs = reply.message.partition(f"cannot be handled as a {served.name.kind}: ")[2]
        said = [each.detail for each in ours.errors if each.reason is Reason.BAD_REQUEST]
        if ours.unknown_fields and not said:
            said = ["strict decoding error: " + ", ".join(map(str, ours.unknown_fields))]
        if theirs:
            agrees = without_go_names(theirs) in map(without_go_names, said)
        else:
            agrees = not said and not (reply.ok and ours.errors)
        seen["undecodable" if theirs else "accepted" if reply.ok else "refused later"] += 1
        if not agrees:
            differences.append((json.dumps(obj), reply.message, said or ours.errors))
    print(f"{len(kinds)} kinds on {server.release}: {dict(seen)}")
    assert differences == []
    assert min(seen["undecodable"], seen["accepted"]) > seen.total() / 10


def test_damaged_metadata_gets_the_servers_verdict(server):
    chooser, seen, differences = random.Random(fuzz_seed()), Counter(), []
    wholes = [(each, obj) for each in server.served if (obj := server.valid_object(each))]
    cases = [(*whole, change) for whole in wholes for change in damage.metadata_changes(chooser)]
    cases = chooser.sample(cases, min(len(cases), fuzz_cases(400)))
    cases += [(*whole, change) for whole in wholes for change in ({}, {"generation": -1})]
    addresses = [whole for whole in wholes if whole[0].name.kind == "IPAddress"]
    mapped = ("::ffff:192.0.2.1", "::ffff:c000:201")
    cases += [(*whole, {"name": name}) for whole in addresses for name in mapped]
    for served, whole, change in cases:
        obj = damage.with_metadata(whole, change)
        reply, errors = server.create(served, obj), server.ours(served, obj).errors
        seen["accepted" if reply.ok else "refused"] += 1
        if reply.ok == bool(errors):
            said = [error.render(server.release) for error in errors]
            differences.append((" ".join(served.name), str(change)[:90], reply.message[:300], said))
    print(f"{len(wholes)} kinds on {server.release}: {dict(seen)}")
    assert differences == []
    assert min(seen.values()) > seen.total() / 10
