"""What `check` makes of the apiserver's answers. The other modules here ask a real one."""

import json

import pytest

from tests.gates.fleet import group_documents
from tests.gates.judging import default_config
from tests.support.commands import deployment
from tests.support.workloads import IDLE_DEPLOYMENT, ROLLING_DEPLOYMENT
from upgradegate._commands.check.blind_spots import resolve_doubt
from upgradegate._commands.check.deployers import ServerSideApply, plan_update
from upgradegate._commands.check.dry_runs import DryRunner
from upgradegate._commands.check.manifests import Manifest
from upgradegate._commands.check.release import reasons_to_wait
from upgradegate._commands.check.report import Report
from upgradegate._commands.check.results import DryRun, Refusal, Result, read_refusal
from upgradegate._commands.live.enforcement import Enforcement
from upgradegate._gates.config.loading import load_config
from upgradegate._gates.lookup import Reader
from upgradegate._kube.client.rest import ApiError
from upgradegate._schema.metadata import LAST_APPLIED
from upgradegate._server.admission.offline import ObjectsLookup

WEB = Manifest(deployment("web", "2"), "default")
DENIED = Refusal(Result.DENIED, "mid-rollout", may_clear=True)
REFUSED = Refusal(Result.REFUSED, "immutable")
UNCHECKED = Refusal(Result.UNCHECKED, "forbidden")


class OneDeploymentApi:
    """Answers a read with `stored`, or raises it, and refuses every dry run."""

    def __init__(self, stored, refusal=None):
        self.stored, self.refusal = stored, refusal

    def find(self, path):
        if path == "/apis/apps/v1":
            return {
                "resources": [{"name": "deployments", "kind": "Deployment", "namespaced": True}]
            }
        if isinstance(self.stored, ApiError):
            raise self.stored
        return self.stored

    def dry_run(self, *_, **__):
        raise self.refusal


def dry_run(api):
    [run] = DryRunner(api, [WEB]).run([WEB])
    return run


def runs_with(*refusals):
    return [DryRun(WEB, {}, {}, refusal) for refusal in refusals]


def enforcing(config):
    return Enforcement(config.gates, None, False, (), ())


@pytest.mark.parametrize(
    ("refusals", "clashes", "exit_code"),
    [
        ([None], [], 0),
        ([None, DENIED], [], 1),
        ([None, REFUSED], [], 1),
        ([None, None], ["one comes after the other"], 1),
        ([None, UNCHECKED], [], 2),
        ([DENIED, UNCHECKED], [], 2),
    ],
)
def test_only_a_release_that_passes_as_a_whole_exits_with_0(refusals, clashes, exit_code):
    report = Report(runs_with(*refusals), clashes, enforcing(default_config()))
    assert (report.exit_code, report.as_json()["admitted"]) == (exit_code, exit_code == 0)


@pytest.mark.parametrize(
    ("refusals", "reasons"),
    [
        ([None], []),
        ([None, DENIED], ["Deployment default/web: mid-rollout"]),
        ([DENIED, REFUSED], []),
        ([DENIED, UNCHECKED], []),
    ],
)
def test_it_waits_only_if_every_refusal_may_clear(refusals, reasons):
    assert reasons_to_wait(runs_with(*refusals)) == reasons


@pytest.mark.parametrize(("status", "may_clear"), [(403, False), (503, True), (None, True)])
def test_an_object_that_cannot_be_read_is_unchecked(status, may_clear):
    run = dry_run(OneDeploymentApi(ApiError("no", status)))
    assert (run.result, run.refusal.may_clear) == ("unchecked", may_clear)


@pytest.mark.parametrize(("stored", "result"), [(None, "admitted"), (deployment("web"), "refused")])
def test_only_a_new_object_may_need_one_that_does_not_exist_yet(stored, result):
    run = dry_run(OneDeploymentApi(stored, ApiError('serviceaccount "web" not found', 403)))
    assert (run.result, bool(run.warnings)) == (result, stored is None)


@pytest.mark.parametrize(
    ("stored", "groups", "result"),
    [
        (IDLE_DEPLOYMENT, {}, "admitted"),
        (ROLLING_DEPLOYMENT, {}, "unchecked"),
        (IDLE_DEPLOYMENT, {"all": {"gates": ["deployment"], "maxConcurrent": 1}}, "unchecked"),
    ],
)
def test_a_doubtful_dry_run_counts_only_where_any_write_would_pass(
    tmp_path, stored, groups, result
):
    (tmp_path / "groups.yaml").write_text(group_documents(groups))
    config = load_config(tmp_path / "groups.yaml" if groups else None, "upgradegate")
    doubtful = DryRun(WEB, stored, stored, doubt="the release cannot be read")
    run = resolve_doubt(doubtful, enforcing(config), Reader(ObjectsLookup([stored]), 5), None)
    assert run.result == result
    assert doubtful.doubt in (run.refusal.message if run.refusal else run.warnings)


def widget(metadata=None, **spec):
    metadata = {"name": "a", **(metadata or {})}
    return {"apiVersion": "example.com/v1", "kind": "Widget", "metadata": metadata, "spec": spec}


def manager(name, operation, *keys):
    fields = {"f:spec": {f"f:{key}": {} for key in keys}}
    return {"manager": name, "operation": operation, "fieldsV1": fields}


def test_a_patch_removes_what_the_manifest_dropped_and_keeps_what_others_added():
    applied = {LAST_APPLIED: json.dumps(widget(size=1, dropped=1))}
    live = widget({"annotations": applied}, size=1, dropped=1, theirs=1)
    write = plan_update(Manifest(widget(size=2), ""), live, previous_in=None)
    assert write.body["spec"] == {"size": 2, "dropped": None}


@pytest.mark.parametrize("order", [list, reversed])
def test_the_deployer_is_the_manager_that_owns_most_of_the_manifest(order):
    managers = [manager("flux", "Apply", "size", "image"), manager("scaler", "Apply", "replicas")]
    spec = {"size": 1, "image": "a", "replicas": 1}
    live = widget({"managedFields": list(order(managers))}, **spec)
    write = plan_update(Manifest(widget(**spec), ""), live, previous_in=None)
    assert write == ServerSideApply(widget(**spec), "flux")


@pytest.mark.parametrize(
    ("webhook", "status", "expected"),
    [
        ("gate-deployment.validate.upgradegate", 403, ("denied", True)),
        ("open.by-namespace.gate-deployment.validate.upgradegate", 403, ("denied", True)),
        ("needs-permission.gate-deployment.validate.upgradegate", 403, ("refused", False)),
        ("gate-deployment.validate.upgradegate", 500, ("refused", False)),
        ("overlay-gate-keeper.validate.upgradegate", 403, ("refused", False)),
        ("gate-deployment.example.com", 403, ("refused", False)),
    ],
)
def test_a_denial_is_known_by_its_webhook_entry(webhook, status, expected):
    error = ApiError(f'admission webhook "{webhook}" denied the request: no', status)
    refusal = read_refusal(error)
    assert (refusal.result, refusal.may_clear) == expected
