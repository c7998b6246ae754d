"""The rules of built-in kinds, offline. `test_rules_on_server.py` holds a server to the same."""

import json
import re

import pytest

from tests.commands.validate.running import validate, write
from tests.schema.built_in.examples import (
    all_rules,
    example_of,
    is_in,
    judge,
    kind_of,
    read,
    valid_objects,
    with_value,
)
from upgradegate._kube.releases import DEFAULT_RELEASE, KubeVersion
from upgradegate._schema.built_in.checks import Trial, program
from upgradegate._schema.built_in.rulebook import CHECKS, Rule, sections, written_rules
from upgradegate._schema.built_in.table import field_types
from upgradegate._schema.built_in.write import Written, check_write

KEYS = """field always mayBeEmpty default when only since before unless reason message
    messageExpression secret value example"""
POD = ("spec", "template", "spec")
CONTAINER = (*POD, "containers", 0)


def sample(kind, *changes):
    obj = next(each for each in valid_objects() if each["kind"] == kind)
    for parts, value in changes:
        obj = with_value(obj, parts, value)
    return obj


def check(obj, *options):
    return validate(*options, "-", stdin=json.dumps(obj))


@pytest.fixture
def update(tmp_path):
    return lambda old, new: check(new, "--old", write(tmp_path / "old.json", json.dumps(old)))


def test_every_rule_names_fields_that_exist_and_compiles():
    for struct in sections():
        for rule in written_rules(struct):
            assert rule.data.keys() <= {*CHECKS, *KEYS.split()}, rule
            text = struct
            for step in rule.steps:
                text = field_types(text, DEFAULT_RELEASE)[step] if step.isalnum() else text[2:]
            for key in rule.data.keys() & {"when", "rule", "messageExpression"}:
                program(rule.data[key])


@pytest.mark.parametrize("release", KubeVersion)
def test_the_valid_objects_pass_as_creates_and_as_updates(release):
    for obj in valid_objects():
        for old in (None, obj):
            judgement = judge(obj, old, release)
            assert (judgement.refused, judgement.doubtful, judgement.undecided) == ([], [], [])


@pytest.mark.slow
def test_every_rule_has_an_object_that_breaks_it_and_one_that_keeps_it():
    for rule in all_rules():
        release = next(each for each in (DEFAULT_RELEASE, *KubeVersion) if is_in(rule, each))
        example = example_of(rule, release)
        assert example, f"nothing in valid.yaml breaks {rule}"
        assert not judge(example.accepted, example.old, release).refused


def test_a_finding_is_on_its_field_in_the_servers_words():
    text = """apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers:
    - image: a
      imagePullPolicy: always
      volumeMounts:
        - {mountPath: /a, name: data}
"""
    findings = validate("-", stdin=text).findings
    assert sorted((each["line"], each["message"].partition("].")[2]) for each in findings) == [
        (6, "name: Required value"),
        (
            7,
            'imagePullPolicy: Unsupported value: "always": '
            'supported values: "Always", "IfNotPresent", "Never"',
        ),
        (9, 'volumeMounts[0].name: Not found: "data"'),
    ]


@pytest.mark.parametrize(
    ("kind", "parts", "value", "last_to_refuse"),
    [
        ("Deployment", (*CONTAINER, "env"), [{"name": "1a"}], 31),
        ("Deployment", (*CONTAINER, "restartPolicy"), "Always", 33),
        ("Deployment", (*POD, "tolerations"), [{"key": "a", "operator": "Gt", "value": "1"}], 34),
        ("StatefulSet", ("spec", "updateStrategy", "type"), "Recreate", 36),
    ],
)
def test_a_later_release_may_accept_more(kind, parts, value, last_to_refuse):
    obj = sample(kind, (parts, value))
    answers = [bool(judge(obj, None, release).refused) for release in KubeVersion]
    assert answers == [release <= last_to_refuse for release in KubeVersion]


@pytest.mark.parametrize(
    ("value", "is_refused"), [("Always", False), ("New", False), ("always", True)]
)
def test_an_open_list_of_values_refuses_only_a_slip_of_case(value, is_refused):
    reading = read(sample("Pod", (("spec", "restartPolicy"), value)), DEFAULT_RELEASE)
    data = {"values": ["Always"], "open": True}
    rule = Rule("core.v1.Pod", "values", ("spec", "restartPolicy"), data, "spec")
    trial = Trial(rule, reading.places[0], reading.root, reading.root)
    assert [bool(trial.errors(each)) for each in trial.targets()] == [is_refused]


def test_a_field_that_the_server_may_drop_breaks_no_rule():
    obj = sample("Pod", (("spec", "initContainers", 0, "lifecycle"), {"stopSignal": "SIGTERM"}))
    assert check(obj).findings == []


def test_a_statefulsets_pods_are_checked_from_1_34():
    obj = sample("StatefulSet", ((*CONTAINER, "image"), None), ((*CONTAINER, "name"), None))
    assert [len(judge(obj, None, KubeVersion(minor)).refused) for minor in (33, 34)] == [0, 2]


@pytest.mark.parametrize(
    ("kind", "parts", "value"),
    [
        ("Deployment", ("spec", "selector", "matchLabels", "app"), "${APP}"),
        ("Deployment", ("spec", "template", "metadata", "labels"), {"${KEY}": "a"}),
        ("Deployment", ("spec", "template", "metadata"), "${METADATA}"),
        ("Deployment", (*CONTAINER, "ports"), [{"containerPort": "${PORT}"}] * 2),
        ("Deployment", (*CONTAINER, "livenessProbe"), {"httpGet": "${GET}"}),
        (
            "Deployment",
            (*CONTAINER, "resources"),
            {"requests": {"cpu": 1}, "limits": {"cpu": "${A}"}},
        ),
        ("Pod", ("spec", "volumes", 0, "name"), "${VOLUME}"),
        ("Pod", ("spec", "volumes", 0), "${VOLUME}"),
        ("Service", ("spec",), {"type": "${TYPE}", "ports": [{"port": 1, "nodePort": 30001}]}),
        ("HorizontalPodAutoscaler", ("spec",), "${SPEC}"),
        ("CronJob", ("spec", "schedule"), "${MINUTE} * * * *"),
        ("Secret", ("data", "a"), "ENC[AES256_GCM,data:YQ==,type:str]"),
        ("Job", (*CONTAINER, "image"), "${IMAGE}"),
    ],
)
def test_an_unknown_value_gives_no_answer(kind, parts, value, update):
    known, unknown = sample(kind), sample(kind, (parts, value))
    assert check(unknown).findings == []
    assert update(known, unknown).findings == update(unknown, known).findings == []


def test_an_unknown_value_hides_no_other_mistake():
    obj = sample("Deployment", ((*CONTAINER, "image"), "${IMAGE}"), ((*CONTAINER, "name"), "A"))
    assert check(obj).finding["field"].endswith("containers[0].name")


STORAGE = ("spec", "resources", "requests", "storage")
TEMPLATE_STORAGE = ("spec", "volumeClaimTemplates", 0, *STORAGE)
EXPORTED = (("metadata", "uid"), "1")


@pytest.mark.parametrize(
    ("kind", "old", "new", "is_refused"),
    [
        ("StatefulSet", [], [(TEMPLATE_STORAGE, "1024Mi")], False),
        ("StatefulSet", [], [(TEMPLATE_STORAGE, "2Gi")], True),
        ("StatefulSet", [], [(("spec", "podManagementPolicy"), "OrderedReady")], False),
        ("Job", [], [((*CONTAINER, "imagePullPolicy"), "Always")], False),
        ("Job", [((*CONTAINER, "args"), ["a"])], [], True),
        ("Job", [((*CONTAINER, "args"), ["a"]), EXPORTED], [], False),
        ("Job", [EXPORTED], [((*CONTAINER, "args"), ["a"])], True),
        ("Job", [(("spec", "suspend"), True)], [((*POD, "nodeSelector"), {"a": "a"})], False),
        ("PersistentVolumeClaim", [], [(STORAGE, "2Gi")], False),
        ("PersistentVolumeClaim", [(STORAGE, "2Gi")], [], True),
        (
            "PersistentVolumeClaim",
            [(STORAGE, "2Gi"), (("status", "capacity", "storage"), "1Mi")],
            [],
            False,
        ),
        ("PersistentVolumeClaim", [(("spec", "storageClassName"), None)], [], False),
        ("PersistentVolumeClaim", [EXPORTED], [(("spec", "volumeName"), None)], False),
    ],
)
def test_only_a_certain_change_of_an_immutable_field_is_refused(kind, old, new, is_refused):
    assert (
        bool(judge(sample(kind, *new), sample(kind, *old), DEFAULT_RELEASE).refused) is is_refused
    )


def test_an_immutable_field_is_reported_where_it_changed(update):
    report = update(sample("Job"), sample("Job", ((*CONTAINER, "image"), "changed")))
    column = json.dumps(sample("Job")).index('"image": ') + len('"image": ') + 1
    assert report.finding["message"] == "spec.template: Invalid value: field is immutable"
    assert report.finding["column"] == column


def test_a_mistake_that_the_old_object_has_is_a_warning(update):
    old = sample("CronJob", (("spec", "schedule"), "TZ=UTC 0 3 * * *"))
    report = update(old, old)
    assert (report.statuses, report.finding["code"]) == (["passed"], "MayBeRefused")
    assert update(old, with_value(old, ("spec", "timeZone"), "Mars")).statuses == ["failed"]


def test_mending_an_immutable_field_of_an_invalid_object_is_a_warning(update):
    old = sample("Deployment", (("spec", "selector", "matchLabels", "app"), "typo"))
    report = update(old, sample("Deployment"))
    assert report.statuses == ["passed"]
    assert "may never have been stored" in report.finding["hint"]


@pytest.mark.slow
def test_no_valid_object_is_refused_for_an_unknown_value_in_any_one_place():
    for obj in valid_objects():
        kind, known = kind_of(obj, DEFAULT_RELEASE), Written(obj)
        for parts in paths_in(obj):
            unknown = Written(obj, [parts])
            for new, old in ((unknown, known), (known, unknown)):
                result = check_write(kind, new, old)
                assert (result.errors, result.doubtful) == ([], []), parts


def paths_in(value, parts=()):
    yield parts
    if isinstance(value, dict | list):
        for part, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from paths_in(item, (*parts, part))


def test_a_rule_that_a_cluster_may_lift_is_a_warning():
    spec = {"type": "NodePort", "ports": [{"port": 80, "nodePort": 8080}]}
    report = check(sample("Service", (("spec",), spec)))
    assert report.statuses == ["passed"]
    assert "--service-node-port-range" in report.finding["hint"]


def test_a_secrets_value_is_not_in_the_message():
    body = {"type": "kubernetes.io/dockerconfigjson", "stringData": {".dockerconfigjson": "hunter"}}
    assert "hunter" not in check(sample("Secret") | body).finding["message"]


@pytest.mark.parametrize(
    ("parts", "items", "key"),
    [
        ((*CONTAINER, "env"), [{"name": "A"}, {"name": "A", "value": "a"}], '[name="A"]'),
        (
            (*CONTAINER, "ports"),
            [{"containerPort": 1}, {"containerPort": 1, "protocol": "TCP"}],
            '[containerPort=1,protocol="TCP"]',
        ),
        (("metadata", "finalizers"), ["example.com/a"] * 2, '[="example.com/a"]'),
    ],
)
def test_a_repeated_list_key_is_a_warning(parts, items, key):
    report = check(sample("Deployment", (parts, items)))
    assert (report.statuses, report.finding["code"]) == (["passed"], "RepeatedListKey")
    assert re.search(
        rf"{parts[-1]}\[1\] repeats the key {re.escape(key)}", report.finding["message"]
    )
