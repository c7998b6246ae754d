"""`validate` on built-in kinds. The differential test holds the same code to a real server."""

import json

import pytest

from tests.commands.validate.running import validate, write
from tests.schema.built_in.damage import valid_objects
from upgradegate._schema.built_in.schemas import kinds_in, schema_of
from upgradegate._schema.built_in.table import find_kind, releases_by_kind
from upgradegate._schema.built_in_groups import GROUPS

VALID = valid_objects()
BY_HAND = {"manualSelector": True, "selector": {}}


def manifest(type_name, name="web", **body):
    api_version, kind = type_name.split()
    bare = {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}}
    return json.dumps(VALID.get(kind, {}) | bare | body)


def check(text, *options):
    return validate(*options, "-", stdin=text)


def pod(**container):
    return manifest("v1 Pod", spec={"containers": [{"name": "a", "image": "a"} | container]})


def limit(amount):
    return pod(resources={"limits": {"memory": amount}})


def secret(value):
    return manifest("v1 Secret", data={"key": value})


def lease(time):
    return manifest("coordination.k8s.io/v1 Lease", spec={"renewTime": time})


def test_every_row_of_the_table_can_be_read():
    rows = releases_by_kind()
    assert all(find_kind(name, release) for name in rows for release in rows[name])
    assert all(map(schema_of, kinds_in("scheduling.k8s.io")))
    assert {name.group for name in rows} | {"extensions"} == GROUPS


@pytest.mark.parametrize(
    ("type_name", "release", "hint"),
    [
        (
            "extensions/v1beta1 Ingress",
            "1.34",
            "removed in Kubernetes 1.22; use networking.k8s.io/v1",
        ),
        ("policy/v1beta1 PodSecurityPolicy", "1.34", "1.25; Pod Security Admission replaced it"),
        (
            "flowcontrol.apiserver.k8s.io/v1beta3 FlowSchema",
            "1.32",
            "removed in Kubernetes 1.32; use",
        ),
        ("resource.k8s.io/v1 DeviceClass", "1.33", "is 1.33; use resource.k8s.io/v1beta2"),
        ("autoscaling/v3 HorizontalPodAutoscaler", "1.34", "use autoscaling/v2"),
        ("events.k8s.io/v2 Event", "1.34", "use events.k8s.io/v1"),
        ("resource.k8s.io/v1 ResourceClass", "1.34", "Kubernetes 1.34 has no ResourceClass"),
        ("v1 Deployment", "1.34", "use apps/v1"),
        ("app/v1 Deployment", "1.34", "use apps/v1"),
        ("core/v1 Service", "1.34", "use v1"),
        ("rbac.k8s.io/v1 Role", "1.34", "use rbac.authorization.k8s.io/v1"),
        ("rbac.authorisation.k8s.io/v1 Role", "1.34", "use rbac.authorization.k8s.io/v1"),
        ("rbac.authorization.k8s.io Role", "1.34", "use rbac.authorization.k8s.io/v1"),
        ("apps/v1 Deploymnet", "1.34", 'did you mean "Deployment"?'),
        ("v1 configmap", "1.34", 'did you mean "ConfigMap"?'),
    ],
)
def test_a_kind_that_cannot_exist_fails_even_if_missing_crds_are_ignored(type_name, release, hint):
    report = check(manifest(type_name), "--ignore-missing-crds", "--kube-version", release)
    assert (report.exit_code, report.finding["code"]) == (1, "NoMatch")
    assert hint in report.finding["hint"]


@pytest.mark.parametrize(
    "type_name",
    [
        "serving.knative.dev/v1 Service",
        "scheduling.x-k8s.io/v1alpha1 PodGroup",
        "networking.gke.io/v1 NetworkPolicy",
        "config.openshift.io/v1 Ingress",
    ],
)
def test_a_custom_kind_may_have_a_built_in_name(type_name):
    assert check(manifest(type_name), "--ignore-missing-crds").statuses == ["skipped"]


@pytest.mark.parametrize(
    "text",
    [
        *map(limit, ["1Gi", " 1 ", 0.5, 1e21, "1e999999", None]),
        *map(secret, ["", "YQ==", "YW\nJj\n", [0, 255], None]),
        pod(ports=[{"containerPort": 80}], livenessProbe={"tcpSocket": {"port": "http"}}),
        lease("2026-01-01T00:00:00.000000Z"),
        manifest("admissionregistration.k8s.io/v1alpha1 MutatingAdmissionPolicy"),
        manifest("rbac.authorization.k8s.io/v1 ClusterRole", "system:My Role"),
        manifest("batch/v1 CronJob", "a" * 52),
        manifest("apps/v1 Deployment", spec=VALID["Deployment"]["spec"] | {"replicas": 2**31 - 1}),
        manifest("batch/v1 Job", "a" * 64, spec=VALID["Job"]["spec"] | BY_HAND),
        manifest("authentication.k8s.io/v1 TokenReview", ""),
    ],
)
def test_what_the_decoder_and_the_metadata_checks_accept_passes(text):
    assert check(text).statuses == ["passed"]


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (pod(imagePullpolicy="Never"), 'unknown field "spec.containers[0].imagePullpolicy"'),
        (pod(env=[{"value": True}]), "bool into Go struct field EnvVar.spec.containers.env.value"),
        (pod(ports=[{"containerPort": "80"}]), "string into Go struct field"),
        (pod(ports=[{"containerPort": 2**31}]), "number 2147483648 into Go struct field"),
        (pod(livenessProbe={"tcpSocket": {"port": 1.5}}), "of type int32"),
        (limit("1GB"), "quantities must match"),
        (limit("1K"), "unable to parse quantity's suffix"),
        (secret("hunter2!"), "illegal base64 data at input byte 7"),
        (secret("YQ"), "illegal base64 data at input byte 0"),
        (lease("2026-01-01T00:00:00Z"), 'cannot parse "Z" as ".000000"'),
        (manifest("v1 ConfigMap", 7), "number into Go struct field ObjectMeta.metadata.name"),
        (manifest("v1 ConfigMap", ""), "name or generateName is required"),
        (manifest("v1 ConfigMap", "Web"), "RFC 1123 subdomain"),
        (manifest("v1 Namespace", "a.b"), "must not contain dots"),
        (manifest("v1 Service", "1st"), "DNS-1035 label"),
        (manifest("batch/v1 CronJob", "a" * 53), "no more than 52 characters"),
        (manifest("v1 Secret", metadata={"name": "a", "finalizers": ["a"]}), "fully qualified"),
        pytest.param(secret("YWJj" * 2**20), "Request entity too large", id="4 MiB"),
    ],
)
def test_a_mistake_is_one_error(text, says):
    report = check(text)
    assert report.exit_code == 1
    assert says in report.finding["message"]


def test_every_mistake_is_reported_at_its_place():
    text = (
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: A}\ndata:\n  a: 1.10\n  b: no\ndat: {}\n"
    )
    assert [(each["line"], each.get("hint")) for each in check(text).findings] == [
        (7, 'did you mean "data"?'),
        (5, '1.10 is read as a number; quote it: "1.10"'),
        (6, 'no is read as a boolean; quote it: "no"'),
        (3, None),
    ]


def test_the_release_decides_the_fields_and_the_names():
    text = manifest("v1 Pod", spec=VALID["Pod"]["spec"] | {"hostnameOverride": "a"})
    assert check(text).statuses == ["passed"]
    hint = check(text, "--kube-version", "1.30").finding["hint"]
    assert hint == "added in Kubernetes 1.34, and --kube-version is 1.30"
    assert check(manifest("v1 Service", "1st"), "--kube-version", "1.36").statuses == ["passed"]


def test_a_struct_that_holds_itself_is_read_as_deep_as_a_file_can_nest():
    spec = {"nmae": "a"}
    for _ in range(98):
        spec = {"compositePodGroupTemplates": [spec]}
    text = manifest("scheduling.k8s.io/v1beta1 Workload", spec=spec)
    assert check(text, "--kube-version", "1.37").finding["hint"] == 'did you mean "name"?'


def test_unknown_fields_follow_their_option():
    report = check(pod(imag="a"), "--unknown-fields", "warn")
    assert (report.statuses, report.finding["severity"]) == (["passed"], "warning")


def test_a_stored_object_keeps_a_name_that_a_new_one_may_not_have(tmp_path):
    text = manifest("apps/v1 StatefulSet", "a.b")
    assert check(text).statuses == ["failed"]
    assert check(text, "--old", write(tmp_path / "old.json", text)).statuses == ["passed"]


@pytest.mark.parametrize("text", [pod(imag="a"), manifest("batch/v1beta1 CronJob")])
def test_built_in_kinds_can_be_skipped(text):
    assert check(text, "--skip-built-in").statuses == ["skipped"]
