"""Groups, judged from what is stored. tests/gates/on_server/test_groups.py has the races."""

import json
from unittest.mock import Mock

import pytest
from click.testing import CliRunner

from tests.gates.fleet import EXAMPLES, GUIDE, group_documents, named, part, pool
from tests.gates.judging import config_of, settings, update
from tests.gates.situations.model import annotated, merged
from tests.support.workloads import IDLE_DEPLOYMENT, ROLLING_DEPLOYMENT, running
from upgradegate._commands.check.clashes import Upgrade, clashes
from upgradegate._commands.check.groups import judge_together
from upgradegate._commands.check.manifests import Manifest
from upgradegate._commands.check.results import DryRun
from upgradegate._commands.live.enforcement import Enforcement
from upgradegate._commands.main import main
from upgradegate._gates.lookup import LookupFailed
from upgradegate._gates.state import Write
from upgradegate._kube.files.source import InputError
from upgradegate._server.admission.offline import ObjectsLookup, write_request
from upgradegate._server.admission.policy import Policy
from upgradegate._server.reconcile.gauges import RolloutGauges

EXTENSIONS, TWO_POOLS, DATABASE_FIRST = (example["groups"] for example in EXAMPLES)
UPGRADE = part("nodepool", "patch")
CLUSTER = part("nodepool", "cluster")
FULL = [CLUSTER, pool("a", "rolling"), pool("b", "rolling")]
ONE_POOL = {"gates": ["nodepool"], "maxConcurrent": 1}


@pytest.fixture
def ask(tmp_path):
    def verdict(groups, stored, *patches, others=(), more="", **cluster):
        config = config_of(tmp_path, group_documents(groups) + more)
        return update(stored, *patches, related=[stored, *others], config=config, **cluster)

    return verdict


def deployment(source, tier, namespace="default"):
    return named(source, tier, namespace=namespace, labels={"tier": tier})


def test_extensions_wait_for_the_cluster(ask):
    extension = part("clusterextension", "extension", "upgraded")
    upgrade = {"spec": {"source": {"catalog": {"version": "2.2.0"}}}}
    idle = part("clusterversion", "idle")

    assert ask(EXTENSIONS, extension, upgrade, others=[idle]).allowed
    denial = ask(EXTENSIONS, extension, upgrade, others=[part("clusterversion", "idle", "minor")])
    assert denial.message == (
        "ClusterExtension cannot move to 2.2.0: group extensions comes after gate clusterversion, "
        "which is not Complete: ClusterVersion version (Unobserved). Try again when that is "
        "Complete, or override with the annotation upgradegate/override-to=2.2.0"
    )


def test_two_pools_roll_out_at_a_time(ask):
    assert ask(TWO_POOLS, pool("c"), UPGRADE, others=FULL[:2]).allowed
    denial = ask(TWO_POOLS, pool("c"), UPGRADE, others=FULL)
    assert (denial.allowed, denial.audit["group"]) == (False, "node-pools")
    assert denial.message in " ".join(GUIDE.split())


@pytest.mark.parametrize(
    ("database", "allowed"),
    [
        (deployment(IDLE_DEPLOYMENT, "database"), True),
        (deployment(ROLLING_DEPLOYMENT, "database"), False),
        (deployment(ROLLING_DEPLOYMENT, "database", namespace="other"), True),
        (deployment(ROLLING_DEPLOYMENT, "cache"), True),
        (
            named(ROLLING_DEPLOYMENT, "db", labels={"tier": "database", "upgradegate/gate": None}),
            True,
        ),
    ],
)
def test_the_api_waits_for_its_own_gated_database(ask, database, allowed):
    api = deployment(IDLE_DEPLOYMENT, "api")

    assert ask(DATABASE_FIRST, api, running("2.0.0"), others=[database]).allowed is allowed


@pytest.mark.parametrize(
    ("stored", "patches", "outcome"),
    [
        (pool("c", "rolling"), [part("nodepool", "back")], "warned"),
        (pool("c", "refused"), [UPGRADE], "warned"),
        (pool("c"), [UPGRADE, annotated("ocp:4.20.3-x86_64")], "overridden"),
        (pool("c"), [{"spec": {"replicas": 5}}], "allowed"),
        (pool("c"), [UPGRADE, annotated("ocp:4.20.2-x86_64")], "denied"),
    ],
    ids=["a return", "a correction", "an override", "no upgrade", "another target's override"],
)
def test_what_passes_in_a_full_group(ask, stored, patches, outcome):
    assert ask(TWO_POOLS, stored, *patches, others=FULL).outcome == outcome


def test_an_override_that_was_not_needed_is_not_recorded(ask):
    overridden = merged(UPGRADE, annotated("ocp:4.20.3-x86_64"))

    assert ask(TWO_POOLS, pool("c"), overridden, others=[CLUSTER]).outcome == "allowed"


def test_a_blocked_member_halts_its_group_unless_told_not_to_and_holds_up_the_next(ask):
    others = [CLUSTER, pool("a", "refused", labels={"first": "yes"})]
    first = {"gates": ["nodepool"], "labels": {"first": "yes"}}
    ordered = {"first": first, "rest": {"gates": ["nodepool"], "after": [{"group": "first"}]}}

    halted = ask({"g": ONE_POOL}, pool("c"), UPGRADE, others=others)
    assert "g is halted by the failure of NodePool default/a" in halted.message
    assert ask(
        {"g": ONE_POOL | {"onFailure": "Continue"}}, pool("c"), UPGRADE, others=others
    ).allowed
    assert "default/a (Blocked)" in ask(ordered, pool("c"), UPGRADE, others=others).message


@pytest.mark.parametrize(
    ("keys", "allowed"),
    [
        ({}, False),
        ({"perNamespace": True}, True),
        ({"namespaces": ["default"]}, True),
        ({"namespaces": ["other"]}, True),
        ({"namespaces": ["default", "other"]}, False),
        ({"labels": {"team": "blue"}}, True),
    ],
)
def test_a_group_counts_only_its_members(ask, keys, allowed):
    stored, elsewhere = pool("c", labels={"team": "blue"}), pool("a", "rolling", namespace="other")

    assert ask({"g": ONE_POOL | keys}, stored, UPGRADE, others=[elsewhere]).allowed is allowed


def test_dropping_the_label_with_the_upgrade_does_not_leave_the_group(ask):
    blue = {"team": "blue"}
    groups, busy = {"g": ONE_POOL | {"labels": blue}}, pool("a", "rolling", labels=blue)

    leaving = {"metadata": {"labels": None}}
    assert not ask(groups, pool("c", labels=blue), UPGRADE, leaving, others=[busy]).allowed


def test_a_gate_that_only_warns_only_warns_of_its_group(ask):
    config = "---\napiVersion: upgradegate/v1\nkind: Config\ngates: {nodepool: {action: Warn}}"

    verdict = ask(TWO_POOLS, pool("c"), UPGRADE, others=FULL, more=config)

    assert verdict.allowed
    assert verdict.warnings[0].startswith("would be denied: NodePool cannot move")


def test_members_that_cannot_be_read_deny_with_the_cause(ask):
    class Forbidding(ObjectsLookup):
        def find(self, query, timeout):
            if query.plural == "nodepools":
                raise LookupFailed("nodepools is forbidden")
            return super().find(query, timeout)

    verdict = ask(TWO_POOLS, pool("c"), UPGRADE, lookup=Forbidding([CLUSTER]))

    assert "group node-pools cannot be checked, because nodepools is forbidden" in verdict.message
    assert not verdict.allowed


def upgrades(config, *objects, must_wait=True):
    gate = next(gate for gate in config.gates if gate.name == "deployment")
    writes = (Write(gate.definition.resources[0], each, each) for each in objects)
    return [Upgrade(gate, write, must_wait) for write in writes]


def test_a_release_that_upgrades_both_sides_of_an_order_clashes(tmp_path):
    config = config_of(tmp_path, group_documents(DATABASE_FIRST))
    groups = config.gates[0].groups
    api, database = (deployment(IDLE_DEPLOYMENT, tier) for tier in ("api", "database"))
    elsewhere = deployment(IDLE_DEPLOYMENT, "database", namespace="other")

    assert list(clashes(groups, upgrades(config, api, database))) == [
        "group api comes after group database, and this release upgrades both. "
        "Upgrade Deployment default/database first, and then Deployment default/api"
    ]
    assert list(clashes(groups, upgrades(config, api, elsewhere))) == []
    assert list(clashes(groups, upgrades(config, api, database, must_wait=False))) == []


@pytest.mark.parametrize(
    ("others", "results"),
    [([], ["admitted", "admitted"]), ([pool("a", "rolling")], ["admitted", "denied"])],
)
def test_a_release_needs_a_free_place_for_each_upgrade(tmp_path, monkeypatch, others, results):
    gates = config_of(tmp_path, group_documents(TWO_POOLS)).gates
    own = [pool("c"), pool("d")]
    written = [merged(each, UPGRADE) for each in own]
    runs = [
        DryRun(Manifest(new, "default"), old, new) for old, new in zip(own, written, strict=True)
    ]
    lookup = ObjectsLookup([CLUSTER, *own, *others])
    monkeypatch.setattr("upgradegate._commands.check.groups.LiveLookup", lambda client: lookup)

    enforcement = Enforcement(gates, None, False, (), (), gates[0].groups)

    runs = judge_together(None, enforcement, runs).runs

    assert [each.result for each in runs] == results
    for refusal in filter(None, (each.refusal for each in runs)):
        assert refusal.may_clear
        assert "default/c (just admitted), NodePool default/a (RollingOut)" in refusal.message


@pytest.mark.parametrize("forbidden", ["hostedclusters", "nodepools"])
def test_a_release_is_unchecked_if_its_turns_cannot_be_read(tmp_path, monkeypatch, forbidden):
    class Forbidding(ObjectsLookup):
        def find(self, query, timeout):
            if query.plural == forbidden:
                raise LookupFailed(f"{forbidden} is forbidden")
            return super().find(query, timeout)

    gates = config_of(tmp_path, group_documents(TWO_POOLS)).gates
    own = [pool("c"), pool("d")]
    runs = [DryRun(Manifest(old, "default"), old, merged(old, UPGRADE)) for old in own]
    lookup = Forbidding([CLUSTER, *own])
    monkeypatch.setattr("upgradegate._commands.check.groups.LiveLookup", lambda client: lookup)
    monkeypatch.setattr("upgradegate._commands.check.groups.ask_for_places", lambda *_: None)
    enforcement = Enforcement(gates, None, False, (), (), gates[0].groups)

    last = judge_together(None, enforcement, runs).runs[-1]

    assert last.result == "unchecked"
    assert f"{forbidden} is forbidden" in last.refusal.message


def test_the_gauges_count_a_groups_members_with_one_list_for_them_all(tmp_path):
    lookup = Mock(wraps=ObjectsLookup([*FULL, pool("c"), pool("d"), pool("e")]))
    config = config_of(tmp_path, group_documents(TWO_POOLS))
    gauges = RolloutGauges([gate for gate in config.gates if gate.name == "nodepool"], lookup)

    gauges.refresh()

    families = {family.name: family.samples for family in gauges.collect()}
    members = {each.labels["state"]: each.value for each in families["upgradegate_group_members"]}
    assert (members["RollingOut"], members["Complete"], members["Blocked"]) == (2, 3, 0)
    assert [each.value for each in families["upgradegate_group_max_concurrent"]] == [2]
    assert [call.args[0].plural for call in lookup.find.call_args_list].count("nodepools") == 2


@pytest.mark.parametrize(("policy", "allowed"), [("Fail", False), ("Ignore", True)])
def test_a_lock_that_cannot_be_taken_follows_the_failure_policy(tmp_path, policy, allowed):
    config = settings(tmp_path, f"gates: {{nodepool: {{failurePolicy: {policy}}}}}")
    claims = Mock(lifetime=35, **{"read.side_effect": LookupFailed("the Lease is forbidden")})
    request = write_request(merged(pool("c"), UPGRADE), pool("c"))

    verdict = Policy(config, ObjectsLookup([CLUSTER]), claims).validate(request)

    assert verdict.allowed is allowed
    assert "the Lease is forbidden" in (verdict.warnings[0] if allowed else verdict.message)


GROUP = "---\napiVersion: upgradegate/v1\nkind: Group\nname: {}\ngates: [{}]\n"
POOLS = GROUP.format("a", "nodepool")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (GROUP.format("a", "nodepol"), 5, 'did you mean "nodepool"'),
        (GROUP.format("a", "nodepool, nodepool"), 5, "listed twice"),
        (GROUP.format("a", "revision") + "maxConcurrent: 1", 5, "no members to count"),
        (POOLS + "maxConcurrent: 0", 6, "must be between"),
        (POOLS + "after: [{gate: clusterverison}]", 6, 'did you mean "clusterversion"'),
        (POOLS + "after: [{group: b}]", 6, "there is no group 'b'"),
        (POOLS + "after: [b]", 6, "must be a mapping"),
        (POOLS + "after: [{}]", 6, "needs either 'group' or 'gate'"),
        (POOLS + "after: [{group: a}]", 6, "group a comes after itself"),
        (POOLS + "after: [{gate: nodepool}]", 6, "group a -> gate nodepool -> group a"),
        (
            f"{POOLS}after: [{{group: b}}]\n{GROUP.format('b', 'deployment')}after: [{{group: a}}]",
            6,
            "group a -> group b -> group a",
        ),
        (POOLS + "labels: {'a,b': c}", 6, "is not a label's key"),
        (POOLS + "labels: {a: 'b!=c'}", 6, "must be a label's value"),
        (POOLS + "labels: {a: 1}", 6, "quote it"),
        (POOLS + "namespaces: ['team-*']", 6, "must be a namespace's name"),
        (POOLS + POOLS, 9, "already called 'a'"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_start_up_and_lint_refuse_a_mistake(tmp_path, text, line, cause):
    with pytest.raises(InputError) as refusal:
        config_of(tmp_path, text)
    linted = CliRunner().invoke(main, ["lint", str(tmp_path / "config.yaml")])

    assert cause in refusal.value.cause
    assert refusal.value.position.line == line
    if "already" not in cause:  # Folders may hold groups of one name for different clusters.
        assert (linted.exit_code, f"config.yaml:{line}:" in linted.output) == (1, True)
        assert cause in linted.output


def test_a_gate_suite_knows_groups(tmp_path):
    (tmp_path / "groups.yaml").write_text(group_documents(TWO_POOLS))
    write = {"patch": UPGRADE, "verdict": "Deny", "says": "held by NodePool default/a"}
    case = {"name": "full", "stored": pool("c"), "related": FULL, "writes": [write]}
    suite = {"kind": "GateSuite", "gate": "nodepool", "include": ["groups.yaml"], "cases": [case]}
    (tmp_path / "a.testsuite.yaml").write_text(
        json.dumps({"apiVersion": "upgradegate/v1", **suite})
    )

    result = CliRunner().invoke(main, ["test", str(tmp_path)])

    assert (result.exit_code, result.output.splitlines()[-1]) == (0, "1 passed, 0 failed")


@pytest.mark.parametrize(("keys", "halts"), [({}, False), ({"onFailure": "Halt"}, True)])
def test_a_group_that_only_names_a_predecessor_halts_only_if_told_to(ask, keys, halts):
    groups = {"g": {"gates": ["nodepool"], **keys}}

    assert (
        ask(groups, pool("c"), UPGRADE, others=[CLUSTER, pool("a", "refused")]).allowed is not halts
    )
