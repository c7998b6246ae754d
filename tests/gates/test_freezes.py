"""Which writes a Freeze stops, what it says, and the checks of a Freeze itself."""

import json
import math
import re
from datetime import datetime

import pytest
from click.testing import CliRunner

from tests.gates.fleet import group_documents, named, part
from tests.gates.freezing import BAD_SCHEDULE, GUIDE, WEEKEND, freeze
from tests.gates.judging import config_of, create, default_config, settings, update
from tests.gates.situations.model import annotated, merged
from tests.support.gated import OUR_CRDS
from tests.support.paths import ROOT
from tests.support.workloads import IDLE_DEPLOYMENT, ROLLING_DEPLOYMENT, running
from upgradegate._commands.main import main
from upgradegate._gates.decision import decide
from upgradegate._gates.hold import HOLD_ANNOTATION, hold_of
from upgradegate._gates.holding import held_or_released
from upgradegate._gates.lookup import LookupFailed, Reader
from upgradegate._gates.state import Write
from upgradegate._gates.table import Answer
from upgradegate._kube.objects import with_value
from upgradegate._server.admission.gating import verdict_of
from upgradegate._server.admission.offline import ObjectsLookup, write_request
from upgradegate._server.admission.policy import Policy
from upgradegate._server.admission.verdict import Outcome

UPGRADE = running("2.0.0")
SATURDAY = datetime.fromisoformat("2026-03-28T12:00Z").timestamp()
MONDAY = datetime.fromisoformat("2026-03-30T06:00Z").timestamp()
CRD = OUR_CRDS / "freezes.policy.upgradegate.yaml"


def gate_of(config, name="deployment"):
    return next(each for each in config.gates if each.name == name)


def decided(old, new, *freezes, now=SATURDAY, gate=None):
    gate = gate or gate_of(default_config())
    write = Write(gate.definition.resources[0], old, new)
    return decide(gate, write, Reader(ObjectsLookup(freezes), math.inf), now)


def test_the_example_gets_the_denial_in_the_docs():
    stored = named(IDLE_DEPLOYMENT, "web", namespace="shop")

    decision = decided(stored, merged(stored, UPGRADE), WEEKEND)

    verdict = verdict_of(gate_of(default_config()), "Deployment", decision)
    assert verdict.message.split() == re.findall(r"```text\n(.*?)```", GUIDE, re.S)[0].split()
    assert (decision.wait.until, verdict.audit["freeze"]) == (MONDAY, "shop/weekend")
    assert decided(stored, merged(stored, UPGRADE), WEEKEND, now=MONDAY).answer is Answer.ALLOW


@pytest.mark.parametrize(
    ("source", "is_denied"),
    [
        (freeze(), True),
        (freeze(namespace="upgradegate"), True),
        (freeze(namespace="other"), False),
        (freeze(gates=["statefulset", "deployment"]), True),
        (freeze(gates=["statefulset"]), False),
        (freeze(labels={"tier": "before"}), True),
        (freeze(labels={"tier": "after"}), True),
        (freeze(labels={"tier": "after", "team": "a"}), False),
        (freeze(during=[{"until": "2020-01-01T00:00:00Z"}]), False),
        (freeze(but=[{"from": "2020-01-01T00:00:00Z"}]), False),
        (freeze(during=BAD_SCHEDULE), True),
        (freeze(during=BAD_SCHEDULE, gates=["statefulset"]), False),
        (freeze(gates="statefulset"), True),
        ({**freeze(), "spec": None}, True),
    ],
)
def test_what_a_freeze_covers(source, is_denied):
    stored = named(IDLE_DEPLOYMENT, "web", labels={"tier": "before"})

    verdict = update(stored, UPGRADE, {"metadata": {"labels": {"tier": "after"}}}, related=[source])

    assert verdict.outcome is (Outcome.DENIED if is_denied else Outcome.ALLOWED)
    assert (f"Freeze {source['metadata']['namespace']}/stop" in verdict.message) is is_denied


@pytest.mark.parametrize(("namespace", "is_allowed"), [("guard", False), ("upgradegate", True)])
def test_only_the_installations_namespace_covers_others(tmp_path, namespace, is_allowed):
    config, related = settings(tmp_path, "leases: {namespace: guard}"), [freeze("a", namespace)]

    assert update(IDLE_DEPLOYMENT, UPGRADE, related=related, config=config).allowed is is_allowed


def test_a_controllers_own_write_is_frozen_only_by_name():
    new = part("revision", "revision")

    assert create(new, related=[freeze(namespace="upgradegate")]).allowed
    assert not create(new, related=[freeze(namespace="upgradegate", gates=["revision"])]).allowed


def test_only_a_start_is_stopped():
    marker = {"annotations": {"kubectl.kubernetes.io/restartedAt": "now"}}
    stuck = {"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded"}
    failed = merged(ROLLING_DEPLOYMENT, {"status": {"conditions": [stuck]}})

    def outcome(stored, *patches):
        return update(stored, *patches, related=[freeze()]).outcome

    assert outcome(IDLE_DEPLOYMENT, {"spec": {"replicas": 5}}) is Outcome.ALLOWED
    assert outcome(IDLE_DEPLOYMENT, {"spec": {"template": {"metadata": marker}}}) is Outcome.ALLOWED
    assert outcome(failed, UPGRADE) is Outcome.WARNED
    assert outcome(IDLE_DEPLOYMENT, UPGRADE, annotated("example.com/web:2.0.0")) is (
        Outcome.OVERRIDDEN
    )
    assert outcome(merged(IDLE_DEPLOYMENT, {"spec": {"paused": True}}), UPGRADE) is Outcome.DENIED


def test_a_hold_lasts_until_the_freeze_opens_and_none_begins_in_it(tmp_path):
    groups = {"all": {"gates": ["deployment"], "maxConcurrent": 1, "hold": True}}
    gate = gate_of(config_of(tmp_path, group_documents(groups)))
    weekend = named(WEEKEND, "weekend", namespace="default")

    def mutated(old, new):
        write = Write(gate.definition.resources[0], old, new)
        return held_or_released(gate, write, Reader(ObjectsLookup([]), math.inf), SATURDAY)

    def answers(old, new):
        times = (SATURDAY, MONDAY)
        return [decided(old, mutated(old, new), weekend, now=t, gate=gate).answer for t in times]

    idle = named(IDLE_DEPLOYMENT, "web", uid="1", resourceVersion="1")
    idle = merged(idle, {"spec": {"strategy": {"type": "Recreate"}}})
    held = mutated(idle, merged(idle, UPGRADE))
    released = with_value(held, ("metadata", "annotations", HOLD_ANNOTATION), None)

    assert hold_of(gate, held)
    assert answers(idle, merged(idle, UPGRADE)) == [Answer.DENY, Answer.HOLD]
    assert answers(held, merged(held, running("3.0.0"))) == [Answer.DENY, Answer.HOLD]
    assert answers(held, released) == [Answer.DENY, Answer.ALLOW]
    assert answers(held, merged(held, running("1.1.0"))) == [Answer.ALLOW, Answer.ALLOW]


def test_the_time_is_that_at_which_all_have_opened():
    first = freeze("a", during=[{"until": "2026-03-29T00:00:00Z"}])
    later = freeze("b", during=[{"from": "2026-03-29T00:00:00Z", "until": "2026-03-30T06:00:00Z"}])
    new = merged(IDLE_DEPLOYMENT, UPGRADE)

    assert decided(IDLE_DEPLOYMENT, new, first, later).wait.until == MONDAY
    wait = decided(IDLE_DEPLOYMENT, new, first, freeze("all", "upgradegate")).wait
    assert wait.until is None
    assert "with no known end, by Freeze upgradegate/all (and 1 more)" in wait.reason


def test_a_reason_is_quoted_on_one_harmless_line():
    source = freeze(reason="a\nb\x1b[2J" + "c" * 1000)

    message = update(IDLE_DEPLOYMENT, UPGRADE, related=[source]).message

    assert r"default/stop: a b\x1b[2Jccc" in message
    assert "c" * 300 not in message


@pytest.mark.parametrize("namespace", ["default", "upgradegate"])
def test_freezes_that_cannot_be_read_are_not_absent(namespace):
    class Forbidding:
        def find(self, query, timeout):
            if (query.plural, query.namespace) == ("freezes", namespace):
                raise LookupFailed("forbidden")
            return []

    verdict = update(IDLE_DEPLOYMENT, UPGRADE, lookup=Forbidding())

    assert "Freezes cannot be checked, because forbidden" in verdict.message
    assert verdict.outcome is Outcome.DENIED


@pytest.mark.parametrize(
    ("window", "complaint"),
    [
        ({"schedule": "0 25 * * *", "duration": "1h"}, "has a bad hour"),
        ({"schedule": "0 0 30 2 *", "duration": "1h"}, "has a bad day-of-month"),
        ({"schedule": "0 0 */31 * MON#3", "duration": "1h"}, "never comes"),
        ({"schedule": "0 0 0 * * *", "duration": "1h"}, "does not have five fields"),
        ({"schedule": "0 0 * * *", "duration": "30s"}, "is not hours and minutes"),
        ({"schedule": "0 0 * * *", "duration": "2d"}, "is not hours and minutes"),
        ({"schedule": "0 0 * * *", "duration": "1h", "timeZone": "Europe"}, "is not known"),
        ({"schedule": "0 0 * * *", "duration": "1h", "timeZone": "Mars/Gale"}, "is not known"),
        ({"from": "2026-01-02T00:00:00Z", "until": "2026-01-01T00:00:00Z"}, "must be later"),
        ({"until": 5}, "needs either"),
        ({}, "needs either"),
    ],
)
def test_a_freeze_with_a_bad_window_is_refused(window, complaint):
    verdict = create(freeze(but=[{"until": "2026-01-01T00:00:00Z"}, window]))

    assert verdict.outcome is Outcome.DENIED
    assert re.search(rf'Freeze "stop" is invalid: spec.except\[1\]: .*{complaint}', verdict.message)


def test_an_invalid_freeze_that_is_stored_can_still_be_labelled():
    assert update(freeze(during=BAD_SCHEDULE), {"metadata": {"labels": {"a": "b"}}}).allowed


def test_an_unknown_gate_earns_a_warning():
    verdict = create(freeze(gates=["deployment", "statefulsets"]))

    [warning] = verdict.warnings
    assert verdict.allowed
    assert re.search("'statefulsets' freezes nothing.*statefulset", warning)


def test_with_no_cluster_an_upgrade_that_needs_no_lookup_gets_no_warning():
    request = write_request(part("clusterversion", "idle", "patch"), part("clusterversion", "idle"))

    assert Policy(default_config(), None).validate(request).warnings == ()


def test_a_gate_suite_can_hold_freezes(tmp_path):
    def case(name, verdict, says, **keys):
        write = {"patch": UPGRADE, "verdict": verdict, "says": says}
        return {"name": name, "stored": IDLE_DEPLOYMENT, "writes": [write], **keys}

    record = {"lastGood": UPGRADE}
    cases = [
        case("frozen", "Deny", "An incident", related=[freeze()]),
        case("unreadable", "Deny", "Freezes cannot be checked", unreadable=["freezes"]),
        case("a rollback", "Allow", None, related=[freeze()], record=record),
        case("a rollback reads none", "Allow", None, unreadable=["freezes"], record=record),
    ]
    suite = {"apiVersion": "upgradegate/v1", "kind": "GateSuite", "gate": "deployment"}
    (tmp_path / "a.testsuite.yaml").write_text(json.dumps({**suite, "cases": cases}))

    result = CliRunner().invoke(main, ["test", str(tmp_path)])

    assert (result.exit_code, "4 passed" in result.output) == (0, True), result.output


@pytest.mark.slow
def test_our_own_tools_find_nothing_in_the_crd():
    baseline, suites = ROOT / "tests/gates/freeze-baseline.yaml", ROOT / "schemas/suites"

    def run(*arguments, stdin=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), input=stdin)
        assert result.exit_code == 0, result.output
        return result.stdout

    run("lint", "--strict", CRD)
    run("diff", baseline, CRD)
    generated = run("generate", "-", stdin=CRD.read_text())
    assert generated == (suites / "freeze-generated.testsuite.yaml").read_text()


@pytest.mark.parametrize("suspend", [True, False], ids=["alone", "resuming"])
def test_suspending_a_release_gets_no_upgrade_past_a_freeze(suspend):
    gate = gate_of(default_config(), "flux-helmrelease")
    stored = merged(part("flux-helmrelease-in-groups", "web"), {"spec": {"suspend": True}})
    upgraded = merged(
        stored, part("flux-helmrelease-in-groups", "v2"), {"spec": {"suspend": suspend}}
    )

    denial = decided(stored, upgraded, WEEKEND, gate=gate)

    assert (denial.answer, denial.override) == (Answer.DENY, "2.0.0")
    assert decided(stored, upgraded, WEEKEND, gate=gate, now=MONDAY).answer is Answer.WARN
    assert (
        decided(stored, merged(upgraded, annotated("2.0.0")), WEEKEND, gate=gate).answer
        is Answer.AUDIT
    )
