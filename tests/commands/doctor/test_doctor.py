"""`upgradegate doctor`, on healthy and broken installations."""

import json
import re
from base64 import b64encode
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner

from tests.gates.situations.model import merged
from tests.support.certificates import DAY, files_of, mount, new_authority, new_pair
from tests.support.commands import apply, as_stream, deployment, new_namespace, run
from tests.support.crds import crd_of, served_open
from tests.support.gated import OUR_CRDS, installed, must, read_crd
from tests.support.waiting import eventually
from tests.support.webhook import CHART, RELEASE, Webhook, register
from upgradegate._commands.control_plane.ports import free_port
from upgradegate._commands.doctor.certificates import check_stored
from upgradegate._commands.main import main
from upgradegate._server.tls.certificates import issue

HOST = "upgradegate-webhook.default.svc"
AUTHORITY = new_authority()


@pytest.fixture
def plane(control_plane):
    yield control_plane
    control_plane.reset()


def problems(plane, kubeconfig=None):
    """All but those of the real call, which test_real_call.py has."""
    arguments = ["doctor", "--wait=0", f"--kubeconfig={kubeconfig or plane.kubeconfig}"]
    result = CliRunner().invoke(main, arguments)
    lines = [line.strip() for line in result.output.splitlines()]
    found = [index for index, line in enumerate(lines) if line.startswith("problem")]
    assert all(lines[index + 1].startswith("fix: ") for index in found)
    assert lines[-1].startswith(f"{len(found)} problem")
    assert result.exit_code == bool(found)
    texts = [f"{lines[index]} {lines[index + 1]}" for index in found]
    return [text for text in texts if not re.search("cannot call|no server answered", text)]


def test_a_server_outside_the_cluster(plane, tmp_path):
    mount(tmp_path / "certs", files_of(AUTHORITY, new_pair(AUTHORITY)))
    with Webhook(tmp_path) as webhook:
        register(plane, webhook)
        assert problems(plane) == []
        for pair, complaint in (
            (new_pair(AUTHORITY, lifetime=3 * DAY), "expires soon"),
            (new_pair(new_authority()), "does not verify against the caBundle"),
            (issue(AUTHORITY, ["example.com"], datetime.now(UTC), 30 * DAY), "mismatch"),
        ):
            mount(tmp_path / "certs", files_of(AUTHORITY, pair))
            eventually(lambda complaint=complaint: complaint in " ".join(problems(plane)))
    [orphan] = problems(plane)
    assert "kubectl delete validatingwebhookconfiguration,mutatingwebhookconfiguration" in orphan


def test_an_installation_in_the_cluster(plane, tmp_path):
    (tmp_path / "ca.crt").write_bytes(AUTHORITY.chain_pem())
    values = ("--set=tls.mode=ExistingSecret,tls.secretName=mine", "--set-file")
    plane.helm("install", RELEASE, CHART, *values, f"tls.caBundle={tmp_path / 'ca.crt'}")
    eventually(lambda: len(problems(plane)) == 3)
    assert "the Secret default/mine does not exist" in problems(plane)[1]

    files = files_of(AUTHORITY, issue(AUTHORITY, [HOST], datetime.now(UTC), 30 * DAY))
    data = {name: b64encode(content).decode() for name, content in files.items()}
    secret = {"metadata": {"name": "mine"}, "data": data}
    must(plane.request("POST", "/api/v1/namespaces/default/secrets", secret))
    for component in ("webhook", "reconcile"):
        path = f"/apis/apps/v1/namespaces/default/deployments/upgradegate-{component}/status"
        must(plane.request("PATCH", path, {"status": {"replicas": 1, "readyReplicas": 1}}))
    assert problems(plane) == []

    plane.kubectl("delete", "clusterrolebinding", "upgradegate-webhook")
    [refusal] = eventually(lambda: problems(plane))
    assert "RBAC forbids default/upgradegate-webhook to" in refusal
    assert "create subjectaccessreviews.authorization.k8s.io" in refusal
    assert "list clusterobjectsets.olm.operatorframework.io" in refusal
    assert (
        "cannot check" in problems(plane, plane.kubeconfig_for("default", "upgradegate-webhook"))[0]
    )

    plane.kubectl("delete", "service", "upgradegate-webhook")
    plane.kubectl("delete", "mutatingwebhookconfiguration", RELEASE)
    missing, orphan = problems(plane)
    assert "mutatingwebhookconfiguration upgradegate is missing" in missing
    assert "orphaned" in orphan


def test_the_charts_rbac_is_all_that_doctor_asks_for(plane):
    plane.helm("install", RELEASE, CHART)
    eventually(lambda: "RBAC" not in " ".join(problems(plane)))
    plane.kubectl("delete", "role", "upgradegate-reconcile")
    eventually(lambda: "update secrets/upgradegate-tls" in " ".join(problems(plane)))


def test_a_cluster_version_crd_without_mode(plane):
    crd = read_crd(OUR_CRDS / "clusterversions.config.openshift.io.yaml")
    with installed(plane, crd):
        [absent] = problems(plane)
        assert "no upgrade is gated" in absent
    spec = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
    del spec["properties"]["desiredUpdate"]["properties"]["mode"]
    with installed(plane, crd):
        assert "would prune spec.desiredUpdate.mode" in problems(plane)[1]


def test_an_unreachable_cluster_exits_2(control_plane, tmp_path):
    text = control_plane.kubeconfig.read_text()
    (tmp_path / "config").write_text(text.replace(f":{control_plane.port}", f":{free_port()}"))
    result = CliRunner().invoke(main, ["doctor", f"--kubeconfig={tmp_path / 'config'}"])
    assert result.exit_code == 2
    assert "is unreachable" in result.stderr


@pytest.mark.parametrize(
    ("host", "age", "bundle", "complaint"),
    [
        (HOST, 9, AUTHORITY.chain_pem(), "expired on"),
        ("other.default.svc", 0, AUTHORITY.chain_pem(), f"does not name {HOST}"),
        (HOST, 0, new_authority().chain_pem(), "does not verify"),
        (HOST, 0, b"", "no certificate in its caBundle"),
    ],
    ids=["expired", "wrong name", "wrong CA", "no bundle"],
)
def test_a_stored_certificate(host, age, bundle, complaint):
    pair = issue(AUTHORITY, [host], datetime.now(UTC) - age * DAY, (1 if age else 30) * DAY)
    [found] = [
        seen for seen in check_stored("S", files_of(AUTHORITY, pair), HOST, bundle) if seen.fix
    ]
    assert complaint in found.text


def test_a_kind_that_is_served_in_no_version_of_its_gate(plane):
    def gaps():
        status = CliRunner().invoke(main, ["status", f"--kubeconfig={plane.kubeconfig}"])
        warnings = [line for line in status.stderr.splitlines() if "checks nothing" in line]
        return [line for line in problems(plane) if "checks nothing" in line], warnings

    def helm_releases(*versions):
        return crd_of("HelmRelease", "helm.toolkit.fluxcd.io", *map(served_open, versions))

    gap = (
        "the gate flux-helmrelease checks nothing: "
        "helmreleases.helm.toolkit.fluxcd.io is served as v2beta2, and not as v2"
    )
    plane.helm("install", RELEASE, CHART)
    with installed(plane, helm_releases("v2beta2")):
        eventually(lambda: gaps()[0])
        [found], warning = gaps()
        assert gap in found
        assert warning == [f"Warning: {gap}"]

        plane.install_crd(helm_releases("v2beta2", "v2"))
        eventually(lambda: gaps() == ([], []))


def report(plane):
    """What `doctor` does not find in order, each with its fix."""
    output = run(plane.kubeconfig, "doctor", "--wait=0").stdout
    return [
        " ".join(each.split()) for each in re.findall(r"^(?:warning|problem).*\n.*", output, re.M)
    ]


def about(word, found):
    return [each for each in found if word in each]


def test_names_that_match_nothing(plane):
    namespace = new_namespace(plane, "shop")
    plane.kubectl(
        "label", "namespace", new_namespace(plane, "labelled"), "upgradegate/gate=enabled"
    )
    typo = merged(deployment("typo"), {"metadata": {"labels": {"upgradegate/gate": "enable"}}})
    apply(plane, namespace, typo, deployment("api"))
    limit = {"gates": ["deployment"], "maxConcurrent": 1}
    groups = {
        "lost": {**limit, "namespaces": ["shop", "nosuch"]},
        "empty": {**limit, "labels": {"teir": "api"}},
    }
    values = {"namespaces": {"shpo": {"optIn": True}, "shop": {"action": "Warn"}}, "groups": groups}
    users = ["ada", *(f"system:serviceaccount:shop:{name}" for name in ("default", "defualt"))]
    values["exempt"] = {"users": users, "groups": ["system:serviceaccounts:olm"]}
    plane.helm("install", RELEASE, CHART, "-f-", stdin=json.dumps(values))

    found = report(plane)

    setting, group, exempt = about("names the namespace", found)
    assert "exempt.groups names the namespace olm," in exempt
    [account] = about("exempt.users", found)
    assert "shop:defualt" in account
    assert setting.startswith("problem the setting namespaces names the namespace shpo, which ")
    assert 'did you mean "shop"' in setting
    assert group.startswith("problem group lost names the namespace nosuch, which does not exist")
    assert [each.split(",")[0] for each in about("no member", found)] == [
        "warning group empty has no member"
    ]
    on_an_object, on_a_namespace = about("the label upgradegate/gate", found)
    assert "Deployment shop/typo has the label upgradegate/gate=enable," in on_an_object
    assert "namespaces.labelled.optIn=true" in on_a_namespace


UNINSTALLS = {"remediation": {"retries": 1, "strategy": "uninstall"}}
RETRIES = {"strategy": {"name": "RetryOnFailure"}}
HELM_RELEASES = {
    "plain": ({}, None),
    "rolls-back": ({"upgrade": {"remediation": {"retries": 3}}}, None),
    "never-remediates": ({"upgrade": {"remediation": {"strategy": "uninstall"}}}, None),
    "retries": ({"upgrade": UNINSTALLS | RETRIES, "install": UNINSTALLS | RETRIES}, None),
    "ungated": ({"upgrade": UNINSTALLS}, None),
    "remote": ({"upgrade": UNINSTALLS, "kubeConfig": {"secretRef": {"name": "a"}}}, None),
    "uninstalls": ({"upgrade": UNINSTALLS}, "problem .* would uninstall the release"),
    "at-last": (
        {"upgrade": {"remediation": {"remediateLastFailure": True, "strategy": "uninstall"}}},
        "problem .* would uninstall the release",
    ),
    "cleans": ({"upgrade": {"cleanupOnFail": True} | RETRIES}, "problem .*upgrade.cleanupOnFail"),
    "installs": ({"install": {"remediation": {"retries": -1}}}, "warning .* flux/installs and a"),
    "adopts": ({"install": {"remediation": {"retries": 1}}}, "warning .* flux/by-hand and a"),
}


def test_helm_releases_that_would_delete_after_a_refusal(plane):
    namespace, group = new_namespace(plane, "flux"), "helm.toolkit.fluxcd.io"
    with installed(plane, crd_of("HelmRelease", group, served_open("v2"))):
        objects = [deployment("by-hand")]
        for name, (spec, _) in HELM_RELEASES.items():
            header = {"apiVersion": f"{group}/v2", "kind": "HelmRelease"}
            objects.append({**header, "metadata": {"name": name}, "spec": spec})
            labels = {f"{group}/name": name, f"{group}/namespace": namespace}
            labels |= {"upgradegate/gate": None} if name == "ungated" else {}
            if name != "adopts":
                objects.append(merged(deployment(name), {"metadata": {"labels": labels}}))
        apply(plane, namespace, *objects)
        plane.helm("install", RELEASE, CHART)
        found = report(plane)
        plane.helm("upgrade", RELEASE, CHART, "--set=namespaces.flux.action=Warn")
        assert about("HelmRelease flux/", report(plane)) == []

    for name, (_, expected) in HELM_RELEASES.items():
        named = about(f"HelmRelease flux/{name} ", found)
        assert [bool(re.match(expected or "", each)) for each in named] == [True] * bool(expected)


def test_open_gates_are_named_until_they_are_closed(plane):
    """The pods do not run, so this is an outage. Each command is run as it is printed."""
    namespace = new_namespace(plane, "outage")
    apply(plane, namespace, deployment("api"))
    plane.helm("install", RELEASE, CHART)
    plane.wait_for_webhook_configurations()

    def follow(advice):
        plane.kubectl(*re.search("`kubectl (.*?)`", advice)[1].split())

    def prospect():
        result = run(plane.kubeconfig, "status", "-ojson", "deploy/api", "-n", namespace)
        return json.loads(result.stdout)["objects"][0]["upgrade"], result.stderr

    def check():
        upgrade = as_stream(deployment("api", "2"))
        return run(plane.kubeconfig, "check", "-n", namespace, "-", stdin=upgrade).exit_code

    found = report(plane)
    [outage] = about("cannot call the webhook", found)
    words, warnings = prospect()
    assert (about("gates are open", found), words, check()) == ([], "refused (webhook down)", 1)
    assert re.search("`.*`", outage)[0] in warnings

    follow(outage)
    [everywhere] = eventually(lambda: about("gates are open", report(plane)))
    assert everywhere.startswith("warning the gates are open in every namespace")
    assert (prospect()[0], check()) == ("admitted (gates open)", 0)

    follow(everywhere)
    grant = (f"--clusterrole={RELEASE}-open", f"--serviceaccount=default:{RELEASE}-open")
    plane.kubectl("create", "rolebinding", "mine", "-n", namespace, *grant)
    [here] = eventually(lambda: about("gates are open in outage", report(plane)))
    assert prospect()[0] == "admitted (gates open)"

    follow(here)
    eventually(lambda: about("gates are open", report(plane)) == [])
