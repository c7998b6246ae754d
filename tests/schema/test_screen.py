"""The screen changes no answer: jsonschema alone gives the same."""

import copy
import json
import random
import subprocess
import sys
from collections import Counter
from functools import partial
from unittest import mock

import pytest

from tests.support.crds import crd_of, loaded, served, widget, with_fields
from tests.support.fuzzing import fuzz_cases, fuzz_seed
from tests.support.generated_schemas import (
    edited,
    object_schema,
    random_metadata,
    random_schema,
    random_value,
)
from tests.support.paths import ROOT
from upgradegate._kube.files.folders import find_manifests
from upgradegate._kube.files.reading import read_file
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.definition import Crd
from upgradegate._schema.outcome import FieldValidation
from upgradegate._schema.tree import Schema
from upgradegate._schema.unknown import marked
from upgradegate._schema.write.openapi import check_openapi
from upgradegate._schema.write.openapi.formats import Formats
from upgradegate._schema.write.openapi.screen import Screen, screen_for
from upgradegate._schema.write.rules import check

NAMED = with_fields(name={"type": "string", "pattern": "[^x]$"})
ROOT_KEYWORDS = [
    *[{}] * 6,
    {"required": ["status"]},
    {"maxProperties": 4},
    {"minProperties": 5},
    {"not": {"required": ["status"]}},
    {"x-kubernetes-preserve-unknown-fields": True},
    {"x-kubernetes-embedded-resource": True},
]
ROOT_FIELDS = [
    *[{}] * 4,
    {"metadata": NAMED},
    {"metadata": {"type": "object", "maxProperties": 2}},
    {"metadata": with_fields(name={"type": "string", "default": "d"})},
    {"kind": {"type": "string", "enum": ["Gadget"]}},
    {"apiVersion": {"type": "string"}, "extra": {"type": "integer", "default": 1}},
]
# They fit any type, and show what a rule can see of a value.
RULES = [
    "self == self",
    "type(self) != double",
    "type(self) != list || size(self) != 1",
    "type(self) != map || size(self) != 2",
    "type(self) != map || self.all(key, self[key] != null && self[key] == self[key])",
    "self != 'a' && self != 1",
    "self == oldSelf",
]
LEAVES = [
    {"type": "integer"},
    {"type": "boolean"},
    {"type": "string", "format": "uri"},
    {"type": "string", "nullable": True, "default": "d"},
    {"type": "string", "not": {"enum": ["a"]}},
    {"x-kubernetes-int-or-string": True, "x-kubernetes-preserve-unknown-fields": True},
    {"x-kubernetes-preserve-unknown-fields": True},
    {"x-kubernetes-preserve-unknown-fields": True, "default": {"a": []}},
]
VALUES = [1, True, 1.0, 1.0000000001, 0, False, "a", "b", None, ["a"], {"a": {"b": None}}]


def is_unknown(text):
    return text in ("b", "12", "k")


def without_the_screen():
    return mock.patch.object(Screen, "passes", lambda *_: False)


def containers(value):
    if type(value) in (dict, list):
        yield id(value)
        for item in value.values() if type(value) is dict else value:
            yield from containers(item)


def assert_one_answer(write, obj, schema):
    before = copy.deepcopy(obj)
    result = write(obj)
    with without_the_screen():
        exact = write(obj)
    # Unlike `==`, this sees the order of fields, and tells 1 from 1.0 and `true`.
    assert repr(result) == repr(exact), (schema, obj)
    assert obj == before
    assert {*containers(result.stored)}.isdisjoint(containers([obj, schema]))
    return result.stored is not None


def crd_with(*versions):
    return loaded(crd_of("Widget", "example.com", *versions))


def random_write_path(rng):
    fields = {"spec": object_schema(rng, rng.randint(1, 3)), "status": object_schema(rng, 1)}
    if rng.random() < 0.2:
        fields["status"]["default"] = random_value(rng, fields["status"], damage=0.1)
    schema = with_fields(**fields, **rng.choice(ROOT_FIELDS)) | rng.choice(ROOT_KEYWORDS)
    schema = json.loads(json.dumps(schema))
    for node in Schema(schema).subtree():
        if not node.is_nested and rng.random() < 0.15:
            node.raw["x-kubernetes-validations"] = [{"rule": rng.choice(RULES)}]
    crd = crd_with(served("v1", schema, subresources=rng.choice([{}, {"status": {}}])))
    write_path = crd.resource("v1", rng.choice(list(KubeVersion)))
    return write_path._replace(is_unknown=is_unknown) if rng.random() < 0.1 else write_path


def random_object(rng, schema):
    damage, fields = rng.choice([0, 0, 0, 0.1]), schema["properties"]
    obj = widget(random_value(rng, fields["spec"], damage))
    if rng.random() < 0.5:
        obj["status"] = random_value(rng, fields["status"], damage)
    named = {"name": "a"} | random_metadata(rng, 0.2)
    obj["metadata"] = rng.choice([*[named] * 8, {"generateName": "a"}, {}, None])
    return obj


def test_generated_writes_get_one_answer(monkeypatch):
    accepted = 0
    rng, cases = random.Random(fuzz_seed()), fuzz_cases(3000)
    for _ in range(cases // 15):
        monkeypatch.setattr(check, "OBJECT_BUDGET", rng.choice([5, 20, 10**6, 10**6]))
        path = random_write_path(rng)
        schema = path.schema.raw
        for _ in range(5):
            obj, fields = random_object(rng, schema), rng.choice(list(FieldValidation))
            old = random_object(rng, schema)
            if rng.random() < 0.5:
                old["spec"] = edited(rng, schema["properties"]["spec"], obj["spec"], damage=0.1)
            accepted += assert_one_answer(partial(path.create, fields=fields), obj, schema)
            for update in (path.update, path.update_status):
                accepted += assert_one_answer(partial(update, old=old, fields=fields), obj, schema)
    assert accepted > cases / 20


@pytest.mark.parametrize("leaf", LEAVES, ids=json.dumps)
def test_each_value_in_each_kind_of_leaf_gets_one_answer(leaf):
    in_a_field = with_fields(a=leaf) | {"x-kubernetes-validations": [{"rule": "self.a == self.a"}]}
    for spec, holding in (
        (in_a_field, lambda value: {"a": value}),
        ({"type": "object", "additionalProperties": leaf}, lambda value: {"a": value}),
        ({"type": "array", "items": leaf}, lambda value: [value]),
    ):
        path = crd_with(served("v1", with_fields(spec=spec))).resource("v1")
        for write in (path.create, path._replace(is_unknown=is_unknown).create):
            for value in VALUES:
                assert_one_answer(write, widget(holding(value)), path.schema.raw)


def test_the_screen_passes_exactly_the_values_in_which_jsonschema_finds_nothing():
    rng, verdicts = random.Random(fuzz_seed()), Counter()
    for _ in range(fuzz_cases(6000) // 10):
        schema = Schema(random_schema(rng, rng.randint(0, 2)))
        formats = Formats(rng.choice(list(KubeVersion)), in_default=rng.random() < 0.2)
        for _ in range(10):
            value = random_value(rng, schema.raw, damage=rng.choice([0, 0.3]))
            value = marked(value, is_unknown) if rng.random() < 0.2 else value
            passes = screen_for(schema, formats).passes(value)
            with without_the_screen():
                errors = check_openapi(schema, value, formats=formats)
            assert passes == (not errors), (schema.raw, value)
            verdicts[passes] += 1
    assert min(verdicts[True], verdicts[False]) > verdicts.total() / 4


def test_gateway_apis_examples_get_one_answer(corpus):
    accepted = 0

    def documents(folder):
        files = find_manifests([corpus / "gateway-api" / folder])
        return [document for file in files for document in read_file(file)]

    crds = [
        Crd(each) for each in documents("crds") if each.data["kind"] == "CustomResourceDefinition"
    ]
    paths = {
        (f"{crd.group}/{version}", crd.kind): crd.resource(version)
        for crd in crds
        for version in crd.versions
    }
    for document in documents("examples") + documents("invalid-examples"):
        obj = document.data
        if path := paths.get((obj["apiVersion"], obj["kind"])):
            for write in (path.create, partial(path.update, old=obj)):
                accepted += assert_one_answer(write, obj, path.schema.defaults)
    assert accepted > 150


@pytest.mark.parametrize("file", ["upgrade.yaml", "deployment.yaml"])
def test_a_valid_file_is_judged_without_importing_jsonschema(file):
    command = [sys.executable, "-X", "importtime", "-m", "upgradegate", "validate", file]
    done = subprocess.run(command, cwd=ROOT / "examples/validate", capture_output=True, text=True)
    assert done.returncode == 0
    assert " yaml\n" in done.stderr
    assert "jsonschema" not in done.stderr
