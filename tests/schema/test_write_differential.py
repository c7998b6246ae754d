"""Generated writes get the same verdict, stored object, errors and warnings as on the server."""

import json
import random
from collections import Counter

import pytest

from tests.support.control_plane import collection_path
from tests.support.crds import crd_of, served, served_open, with_fields
from tests.support.fuzzing import fuzz_cases, fuzz_seed
from tests.support.generated_schemas import (
    FORMAT_SAMPLES,
    edited,
    object_schema,
    random_metadata,
    random_value,
)
from tests.support.other_releases import comparable, parses_otherwise
from upgradegate import Validator

GROUP = "generated.test"
CASES_PER_CRD = 25
NEEDS_A_CLOCK_OR_STORAGE = ("uid", "resourceVersion", "creationTimestamp", "managedFields")
SCALE = {
    "specReplicasPath": ".spec.a",
    "statusReplicasPath": ".status.a.b",
    "labelSelectorPath": ".status.b",
}


def make_crd(name, properties, subresources):
    strict = served("v1", with_fields(**properties), subresources=subresources)
    return crd_of(name.title(), GROUP, strict, served_open("loose"))


def random_crd(rng, name):
    properties = {"spec": object_schema(rng, 3), "status": object_schema(rng, 2)}
    if rng.random() < 0.3:
        properties["spec"]["x-kubernetes-validations"] = [{"rule": "true"}]
    if rng.random() < 0.2:
        properties["metadata"] = {
            "type": "object",
            "properties": {"name": {"type": "string", "pattern": "[^7]$"}},
        }
    subresources = rng.choice([{}, {"status": {}}, {"status": {}}, {"status": {}}])
    if rng.random() < 0.1:
        subresources["scale"] = SCALE
    return make_crd(name, properties, subresources)


def server_answer(reply):
    if reply.ok:
        metadata = reply.body["metadata"]
        kept = {key: metadata[key] for key in metadata if key not in NEEDS_A_CLOCK_OR_STORAGE}
        return {"stored": {**reply.body, "metadata": kept}, "warnings": sorted(reply.warnings)}
    if reply.status != 422:
        return {"errors": sorted(reply.message.split(", "))}
    causes = reply.body["details"]["causes"]
    errors = {(cause["reason"], f"{cause['field']}: {cause['message']}") for cause in causes}
    return {"errors": sorted((reason, comparable(text)) for reason, text in errors)}


def our_answer(result):
    if result:
        metadata = result.stored["metadata"]
        kept = {key: metadata[key] for key in metadata if key not in NEEDS_A_CLOCK_OR_STORAGE}
        return {"stored": {**result.stored, "metadata": kept}, "warnings": sorted(result.warnings)}
    if result.errors[0].reason in ("UnknownField", "BadRequest"):
        return {"errors": sorted(result.message.split(", "))}
    return {
        "errors": sorted({(error.reason, comparable(error.message)) for error in result.errors})
    }


def has_one_order(errors):
    """The server visits sibling fields in random order, so only a chain of errors has one."""
    paths = sorted((error.path for error in errors), key=len)
    return all(paths[-1][: len(path)] == path for path in paths)


class Comparison:
    def __init__(self, plane, crd):
        self.differences = []
        self.verdicts = Counter()
        self._plane = plane
        self._crd = crd
        self._path = collection_path(crd, "v1")
        self._validators = {
            mode: Validator(crd, kube_version=plane.version, field_validation=mode)
            for mode in ("strict", "warn", "ignore")
        }

    def named(self, name, content):
        kind = self._crd["spec"]["names"]["kind"]
        metadata = {**content.get("metadata", {}), "name": name}
        return {"apiVersion": f"{GROUP}/v1", "kind": kind, **content, "metadata": metadata}

    def store(self, obj):
        """Store an object unchecked. None if even that fails, as for malformed metadata."""
        loose = collection_path(self._crd, "loose")
        if self._plane.request("POST", loose, {**obj, "apiVersion": f"{GROUP}/loose"}).ok:
            return self._plane.request("GET", f"{self._path}/{obj['metadata']['name']}").body
        return None

    def write(self, operation, obj, old=None, mode="strict"):
        if parses_otherwise(self._plane, [obj, old]):
            return
        method, path, arguments = "POST", self._path, {}
        if old:
            method, arguments = "PUT", {"old": old}
            path += f"/{old['metadata']['name']}" + "/status" * (operation == "update_status")
        query = f"?dryRun=All&fieldValidation={mode.title()}"
        result = getattr(self._validators[mode], operation)(obj, **arguments)
        # Of several malformed parts, the server names one at random.
        for _ in range(40):
            reply = self._plane.request(method, path + query, obj)
            theirs, ours = server_answer(reply), our_answer(result)
            if theirs == ours or reply.status != 400:
                break
        if theirs == ours and reply.status == 422 and has_one_order(result.errors):
            theirs, ours = comparable(reply.message), comparable(result.message)
        self.verdicts[operation, reply.ok] += 1
        if theirs != ours:
            case = {"operation": operation, "server": theirs, "ours": ours, "object": obj}
            self.differences.append({**case, "old": old, "crd": self._crd})


def compare_random_writes(rng, plane, crd):
    comparison = Comparison(plane, crd)
    version = crd["spec"]["versions"][0]
    properties = version["schema"]["openAPIV3Schema"]["properties"]
    schema = {"type": "object", "properties": {key: properties[key] for key in ("spec", "status")}}
    for number in range(CASES_PER_CRD):
        damage, mode = rng.choice([0, 0.03, 0.1]), rng.choice(["strict", "warn", "warn", "ignore"])
        content = {key: random_value(rng, sub, damage) for key, sub in schema["properties"].items()}
        obj = comparison.named(f"o{number}", {**content, "metadata": random_metadata(rng, 0.15)})
        comparison.write("create", obj, mode=mode)
        if old := comparison.store(obj):
            content = {
                key: edited(rng, sub, old[key], damage)
                for key, sub in schema["properties"].items()
                if key in old
            }
            metadata = {**old["metadata"], **random_metadata(rng, 0.15)}
            new = comparison.named(f"o{number}", {**content, "metadata": metadata})
            comparison.write("update", new, old, mode)
            if "status" in version["subresources"]:
                comparison.write("update_status", new, old, mode)
    return comparison


def assert_no_differences(comparisons, folder):
    differences = [found for comparison in comparisons for found in comparison.differences]
    report = folder / "differences.json"
    report.write_text(json.dumps(differences))
    if differences:
        first = {key: differences[0][key] for key in ("operation", "server", "ours")}
        pytest.fail(f"{len(differences)} differences, all in {report}; the first: {first}")


def test_generated_writes_get_the_servers_answers(control_plane, tmp_path):
    rng = random.Random(fuzz_seed())
    crds = [random_crd(rng, f"random{n}") for n in range(fuzz_cases(750) // CASES_PER_CRD)]
    control_plane.install_crds(crds)

    comparisons = [compare_random_writes(rng, control_plane, crd) for crd in crds]

    verdicts = sum((comparison.verdicts for comparison in comparisons), Counter())
    print(f"{verdicts.total()} writes: {dict(verdicts)}")
    assert_no_differences(comparisons, tmp_path)
    assert all(
        verdicts[operation, ok] for operation in ("create", "update") for ok in (True, False)
    )


@pytest.mark.parametrize("namespaced", [True, False])
def test_names_types_and_owners_get_the_servers_answers(control_plane, tmp_path, namespaced):
    spec = {"type": "object", "x-kubernetes-validations": [{"rule": "true"}]}
    status = {
        "type": "object",
        "default": {},
        "properties": {"a": {"type": "integer", "default": 1}},
    }
    crd = make_crd(f"scoped{namespaced:d}", {"spec": spec, "status": status}, {"status": {}})
    crd["spec"]["scope"] = "Namespaced" if namespaced else "Cluster"
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["required"] = ["spec"]
    control_plane.install_crds([crd])
    comparison = Comparison(control_plane, crd)
    valid = comparison.named("a", {"spec": {}})
    owner = {"apiVersion": "v1", "kind": "Pod", "name": "a", "uid": "1", "controller": True}

    for metadata in [
        *(None, {}, [], "a", {"name": 1}, {"name": "A"}, {"name": "a/b"}, {"name": "a" * 254}),
        {"name": "a", "namespace": "default", "uid": "1", "deletionGracePeriodSeconds": 0},
        {"name": "a", "ownerReferences": [owner, {**owner, "uid": "2"}]},
        {"name": "a", "ownerReferences": [owner, owner]},
        {"name": "a", "annotations": {"a": "é" * 2**17}},
        {"name": "a", "creationTimestamp": "yesterday"},
    ]:
        comparison.write("create", {**valid, "metadata": metadata})
    comparison.write("create", comparison.named("a", {}))
    old = comparison.store(valid)
    comparison.write("update", {**old, "status": {"a": 2}}, old)
    comparison.write("update", {**old, "metadata": {**old["metadata"], "name": "b"}}, old)
    comparison.write("update_status", {**old, "status": None}, old)

    assert_no_differences([comparison], tmp_path)


def test_a_deprecated_version_is_stored_under_another_schema(control_plane, tmp_path):
    def spec(*defaulted):
        fields = {name: {"type": "string", "default": name} for name in defaulted}
        return {"type": "object", "properties": {"a": {"type": "string"}} | fields}

    crd = make_crd("converted", {"spec": spec("only-here")}, {})
    current = {"type": "object", "properties": {"spec": spec("a", "only-there")}}
    crd["spec"]["versions"][0] |= {"storage": False, "deprecated": True}
    crd["spec"]["versions"] += [
        {
            "name": name,
            "served": True,
            "storage": name == "v2",
            "schema": {"openAPIV3Schema": current},
        }
        for name in ("v2", "v10", "v11beta1")
    ]
    control_plane.install_crds([crd])
    comparison = Comparison(control_plane, crd)

    comparison.write("create", comparison.named("a", {"spec": {}}))
    old = comparison.store(comparison.named("a", {"spec": {}}))
    comparison.write("update", {**old, "spec": {"a": "b"}}, old)

    assert_no_differences([comparison], tmp_path)


def test_every_format_sample_gets_the_servers_answer(control_plane, tmp_path):
    properties = {name: {"type": "string", "format": name} for name in FORMAT_SAMPLES}
    crd = make_crd("format", properties, {})
    control_plane.install_crds([crd])
    comparison = Comparison(control_plane, crd)

    for name, samples in FORMAT_SAMPLES.items():
        for sample in [*samples, "", samples[0] + "\n", 1, 1.5, True, [], {}]:
            comparison.write("create", comparison.named("sample", {name: sample}))

    assert_no_differences([comparison], tmp_path)
