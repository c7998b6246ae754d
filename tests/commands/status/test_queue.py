"""What `status` and `check` say of holds, halts, soaks, claims and freezes, and to whom.

No `reconcile` runs, so an object stays held until a test removes its annotation.
"""

import json
import time

import pytest

from tests.gates.situations.model import merged
from tests.support.commands import (
    apply,
    as_stream,
    deployment,
    finish,
    new_namespace,
    new_user,
    read_deployment,
    run,
    wait_until_rolling,
)
from tests.support.gated import must
from tests.support.waiting import eventually
from tests.support.webhook import Webhook, register
from upgradegate._gates.config.loading import load_config
from upgradegate._kube.client.connection import connect
from upgradegate._kube.objects import timestamp
from upgradegate._server.admission.offline import write_request
from upgradegate._server.admission.policy import Policy
from upgradegate._server.cluster.leases import LeaseClaims
from upgradegate._server.cluster.lookup import LiveLookup
from upgradegate._server.reconcile.deployers import Denied
from upgradegate._server.reconcile.resumer import is_still_denied

TEAM = (("apps", "deployments replicasets", "*"), ("", "pods configmaps", "*"))
FREEZES = "/apis/policy.upgradegate/v1/namespaces/default/freezes"
LIMITS = {
    "database": {"hold": True, "perNamespace": True},
    "api": {"hold": True, "perNamespace": True, "maxConcurrent": 1, "soak": "1h"}
    | {"after": [{"group": "database"}]},
    "shared": {"hold": True, "maxConcurrent": 1},
    "single": {"maxConcurrent": 1},
    "lone": {"maxConcurrent": 1, "perNamespace": True},
    "strict": {"onFailure": "Halt"},
}
GROUPS = {
    name: {"gates": ["deployment"], "labels": {"tier": name}, **limits}
    for name, limits in LIMITS.items()
}


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    header = {"apiVersion": "upgradegate/v1"}
    settings = {"lookupTimeoutSeconds": 25, "server": {"shutdownDelaySeconds": 0}}
    settings["leases"] = {"namespace": "default", "claimSeconds": 600}
    groups = ({**header, "kind": "Group", "name": name, **keys} for name, keys in GROUPS.items())
    path = tmp_path_factory.mktemp("config") / "config.json"
    path.write_text(as_stream({**header, "kind": "Config", **settings}, *groups))
    return path


@pytest.fixture(scope="module")
def plane(control_plane, config):
    control_plane.start_controller_manager("deployment", "replicaset")
    with Webhook(config.parent, config=config, kubeconfig=control_plane.kubeconfig) as webhook:
        values = config.with_name("values.json")
        values.write_text(json.dumps({"groups": GROUPS, "webhook": {"timeoutSeconds": 30}}))
        register(control_plane, webhook, f"--values={values}")
        yield control_plane


class Team:
    """A namespace with idle members, and a user who has rights only there."""

    def __init__(self, plane, config, namespace, **tiers):
        self.plane, self.config, self.namespace, self.tiers = plane, config, namespace, tiers
        apply(plane, new_namespace(plane, namespace), *map(self.member, tiers))
        finish(plane, namespace, *tiers)
        self.kubeconfig = new_user(plane, namespace, "team", *TEAM)

    def member(self, name, version="1", **spec):
        changes = {"metadata": {"labels": {"tier": self.tiers[name]}}, "spec": spec}
        return merged(deployment(name, version), changes)

    def upgrade(self, *names, **spec):
        apply(self.plane, self.namespace, *(self.member(name, "2", **spec) for name in names))

    def release(self, name):
        self.plane.kubectl("annotate", "-n", self.namespace, "deploy", name, "upgradegate/hold-")

    def wait_for_failure(self, name):
        def stored():
            return str(read_deployment(self.plane, self.namespace, name)["status"])

        eventually(lambda: "ProgressDeadlineExceeded" in stored())

    def status(self, *keys):
        """The objects in order, with some keys of each. An administrator must be told the same."""
        arguments = ("status", "deploy", "-n", self.namespace, "-ojson")
        results = (
            run(self.kubeconfig, *arguments),
            run(self.plane.kubeconfig, *arguments, "--config", self.config),
        )
        ours, theirs = (
            [
                tuple(each[key] for key in ("name", *keys))
                for each in json.loads(r.stdout)["objects"]
            ]
            for r in results
        )
        assert ours == theirs
        return ours

    def check(self, *names, options=()):
        release = as_stream(*(self.member(name, "3") for name in names))
        return run(self.kubeconfig, "check", *options, "-", stdin=release)

    def is_resumed(self, name):
        """Whether `reconcile` would resume a deployer whose write to it was denied."""
        lookup = LiveLookup(connect(self.plane.kubeconfig))
        denied = Denied("Deployment", self.namespace, name)
        return not is_still_denied(denied, "", load_config(self.config).gates, lookup)


def test_a_release_is_admitted_and_its_queue_is_shown_in_order(plane, config):
    team = Team(plane, config, "ordered", a="api", b="api", db="database")
    checked = team.check("a", "b", "db")
    assert "ordered/a: is held until its turn in group api" in checked.stdout
    assert (checked.exit_code, "warning" in checked.output) == (0, False), checked.output

    team.upgrade("b", "a", "db")
    assert team.status("queue") == [("db", "held"), ("b", "held"), ("a", "held")]
    team.release("db")
    assert team.status("queue", "upgrade", "admitted") == [
        ("db", "running", "denied", False),
        ("b", "held", "held (group api)", True),
        ("a", "held", "held (group api)", True),
    ]
    # One that is denied for its own rollout will be held later, so it clashes with nothing.
    assert json.loads(team.check("a", "b", "db", options=["-ojson"]).stdout)["clashes"] == []

    finish(plane, team.namespace, "db")
    team.release("b")
    finish(plane, team.namespace, "b")
    soaking, held, idle = team.status("queue", "soaksUntil", "reason")
    assert (soaking[:2], held[:2], idle) == (
        ("b", "soaking"),
        ("a", "held"),
        ("db", None, None, None),
    )
    assert soaking[3] == f"it is soaking until {soaking[2]}"
    assert "held by Deployment ordered/b (soaking until" in held[3]
    waited = run(team.kubeconfig, "status", "deploy/a", "--wait=1ms")
    assert "Waiting for Deployment ordered/a: example.com/shop:2 is held" in waited.stderr
    assert (waited.stdout.split()[5], waited.exit_code) == ("QUEUE", 1)


def test_a_halt_ends_a_wait_and_names_no_other_namespace(plane, config):
    team = Team(plane, config, "halted", web="shared", plain="strict")
    other = Team(plane, config, "confidential", secret="shared", hidden="strict")
    assert team.is_resumed("plain")
    other.upgrade("secret", "hidden", progressDeadlineSeconds=1)
    other.release("secret")
    other.wait_for_failure("secret")
    other.wait_for_failure("hidden")

    checked = team.check("web")
    team.upgrade("web")
    waited = run(team.kubeconfig, "status", "deploy", "--wait=1h")

    for result in checked, waited:
        assert "shared is halted by the failure of another Deployment" in result.stdout
        assert not {"confidential", "secret", "hidden"} & set(
            result.output.replace("/", " ").split()
        )
    assert (checked.exit_code, waited.exit_code) == (0, 1)
    assert team.status("queue", "admitted") == [("web", "halted", True), ("plain", None, False)]
    assert other.status("queue") == [("hidden", "failed"), ("secret", "failed")]
    assert not team.is_resumed("plain")
    finish(plane, other.namespace, "secret", "hidden")
    assert team.is_resumed("plain")


def test_a_member_whose_pods_are_unreadable_is_not_guessed_at(plane, config):
    team = Team(plane, config, "guessed", a="lone", b="lone")
    team.upgrade("a")
    wait_until_rolling(plane, team.namespace, "a")
    leases = ("coordination.k8s.io", "leases", "get")
    freezes = ("policy.upgradegate", "freezes", "list")
    new_user(plane, "default", "reader", leases, freezes)
    subject = f"--serviceaccount={team.namespace}:viewer"
    plane.kubectl("create", "rolebinding", "guessed", "-n", "default", "--role=reader", subject)
    viewer = new_user(plane, team.namespace, "viewer", TEAM[0], freezes)

    result = run(viewer, "status", "deploy/b", "-ojson", "--config", config)

    [found] = json.loads(result.stdout)["objects"]
    assert (found["state"], found["upgrade"]) == ("Complete", "unknown")
    assert "pods is forbidden" in found["reason"]


def test_a_claim_that_is_never_stored_is_seen(plane, config):
    team = Team(plane, config, "claimed", a="single", b="single")
    loaded, client = load_config(config), connect(plane.kubeconfig)
    policy = Policy(loaded, LiveLookup(client), LeaseClaims(client, loaded.settings.leases))
    old = read_deployment(plane, team.namespace, "a")
    assert policy.validate(write_request(merged(old, team.member("a", "2")), old)).allowed

    assert team.status("upgrade") == [("a", "admitted"), ("b", "denied (group single)")]


def test_the_installations_freeze_is_told_or_else_unknown(plane, config):
    team = Team(plane, config, "frozen", web="none")
    viewer = new_user(plane, team.namespace, "viewer", TEAM[0])
    end = timestamp(time.time() + 24 * 3600)
    spec = {"reason": "Stocktaking", "during": [{"from": "2020-01-01T00:00:00Z", "until": end}]}
    freeze = {"apiVersion": "policy.upgradegate/v1", "kind": "Freeze", "metadata": {"name": "all"}}
    must(plane.request("POST", FREEZES, freeze | {"spec": spec}))

    assert team.status("upgrade", "freeze", "opensAt") == [
        ("web", f"denied (frozen until {end})", "default/all", end)
    ]
    [unseen] = json.loads(run(viewer, "status", "deploy", "-ojson").stdout)["objects"]
    assert (unseen["upgrade"], unseen["admitted"]) == ("unknown", None)
    checked = team.check("web", options=["--wait=1h", "-ojson"])
    assert (json.loads(checked.stdout)["objects"][0]["opensAt"], checked.exit_code) == (end, 1)
    assert not team.is_resumed("web")

    must(plane.request("DELETE", f"{FREEZES}/all"))
    assert team.status("upgrade") == [("web", "admitted")]
    assert team.is_resumed("web")


def test_a_freeze_with_no_end_ends_a_wait(plane, config):
    team = Team(plane, config, "stopped", db="database")
    team.upgrade("db")
    freeze = {"apiVersion": "policy.upgradegate/v1", "kind": "Freeze", "metadata": {"name": "stop"}}
    path = FREEZES.replace("/default/", "/stopped/")
    must(plane.request("POST", path, freeze | {"spec": {"reason": "An incident"}}))

    waited = run(team.kubeconfig, "status", "deploy", "--wait=2s")

    assert "frozen with no known end, by Freeze stopped/stop" in waited.stdout
    assert ("Waiting for" in waited.stderr, waited.exit_code) == (False, 1)
