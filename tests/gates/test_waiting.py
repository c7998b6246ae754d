"""Who holds a place, and what taking one costs, with claims that are kept in memory."""

import math
from dataclasses import replace

import pytest

from tests.gates.fleet import named, part, pool
from tests.gates.situations.model import annotated, merged
from tests.gates.stored_cluster import Cluster
from tests.support.workloads import IDLE_DEPLOYMENT, ROLLING_DEPLOYMENT, running
from upgradegate._gates.lookup import LookupFailed, Reader
from upgradegate._gates.waiting.claims import Claim
from upgradegate._gates.waiting.wait import Member
from upgradegate._server.admission.offline import write_request

UPGRADE = part("nodepool", "patch")
CLUSTER = part("nodepool", "cluster")
ONE_POOL = {"gates": ["nodepool"], "maxConcurrent": 1}


class Overtaken(Cluster):
    """Another write is stored, and its claim is gone, just before the first Lease is read."""

    meanwhile = ()

    def read(self, pool, timeout):
        self.store(*self.meanwhile)
        return super().read(pool, timeout)


def pools(count):
    return [pool(f"p{number}", resourceVersion="1") for number in range(count)]


def test_places_are_taken_with_no_lookup_inside_the_swap(tmp_path):
    members = pools(5)
    cluster = Cluster(tmp_path, {"g": ONE_POOL | {"maxConcurrent": 3}}, CLUSTER, *members)

    outcomes = [cluster.upgrade(each, UPGRADE).outcome for each in members]

    assert outcomes == ["allowed"] * 3 + ["denied"] * 2
    assert "revise" not in cluster.calls


def test_retries_of_a_write_that_is_never_stored_do_not_fill_the_lease(tmp_path):
    [member] = pools(1)
    cluster = Cluster(tmp_path, {"g": ONE_POOL}, CLUSTER, member)

    assert all(cluster.upgrade(member, UPGRADE).allowed for _ in range(10))
    assert [len(claims) for claims in cluster.pools.values()] == [4, 4]


def test_a_claim_that_arrives_after_the_first_look_counts(tmp_path):
    class Hurried(Cluster):
        def read(self, pool, timeout):
            return []

    first, second = pools(2)
    cluster = Hurried(tmp_path, {"g": ONE_POOL}, CLUSTER, first, second)

    assert cluster.upgrade(first, UPGRADE).allowed
    assert "default/p0 (just admitted)" in cluster.upgrade(second, UPGRADE).message


@pytest.mark.parametrize(
    ("policy", "override", "is_admitted"),
    [("Ignore", "", True), ("Fail", "ocp:4.20.3-x86_64", True), ("Fail", "", False)],
)
def test_a_write_without_its_lock_keeps_its_place_only_if_it_is_admitted(
    tmp_path, policy, override, is_admitted
):
    class Unlockable(Cluster):
        def revise(self, pool, revision, timeout):
            if pool.startswith("lock/"):
                raise LookupFailed("the Lease is busy")
            super().revise(pool, revision, timeout)

    config = "---\napiVersion: upgradegate/v1\nkind: Config\ngates: {nodepool: {failurePolicy: %s}}"
    [member] = pools(1)
    cluster = Unlockable(tmp_path, {"g": ONE_POOL}, CLUSTER, member, more=config % policy)

    verdict = cluster.upgrade(member, UPGRADE, annotated(override))

    assert (verdict.allowed, len(cluster.pools["group/g/"])) == (is_admitted, int(is_admitted))
    assert "the Lease is busy" in (verdict.warnings[0] if is_admitted else verdict.message)


@pytest.mark.parametrize(("state", "allowed"), [((), True), (("rolling",), False)])
def test_a_pool_holds_no_place_for_its_clusters_upgrade(tmp_path, state, allowed):
    upgrading = named(part("nodepool", "cluster", "clusterRolling"), "other")
    its_pool = merged(pool("a", *state), {"spec": {"clusterName": "other"}})
    cluster = Cluster(tmp_path, {"g": ONE_POOL}, CLUSTER, upgrading, its_pool)

    assert cluster.upgrade(pool("c"), UPGRADE).allowed is allowed


def test_idle_pools_cost_no_call_each(tmp_path):
    members = [merged(each, {"spec": {"clusterName": str(n)}}) for n, each in enumerate(pools(20))]
    cluster = Cluster(tmp_path, {"g": ONE_POOL}, CLUSTER, *members)

    assert cluster.upgrade(pool("c"), UPGRADE).allowed
    assert {call.name for call in cluster.calls if call != "revise"} == {"guest", None}


def test_a_member_that_is_being_deleted_holds_nothing(tmp_path):
    going = pool("a", "rolling", deletionTimestamp="2026-03-14T09:12:41Z")
    cluster = Cluster(tmp_path, {"g": ONE_POOL}, CLUSTER, going)

    assert cluster.upgrade(pool("c"), UPGRADE).allowed


def test_a_revision_of_no_extension_holds_up_nobody(tmp_path):
    stray = merged(part("revision", "revision", "first"), {"metadata": {"labels": None}})
    groups = {"g": {"gates": ["nodepool"], "after": [{"gate": "revision"}]}}

    assert Cluster(tmp_path, groups, CLUSTER, stray).upgrade(pool("c"), UPGRADE).allowed


def test_an_order_within_a_namespace_reads_no_other(tmp_path):
    groups = {
        "db": {"gates": ["deployment"], "labels": {"tier": "db"}},
        "api": {"gates": ["deployment"], "after": [{"group": "db"}], "perNamespace": True},
    }
    own = named(IDLE_DEPLOYMENT, "db", labels={"tier": "db"})
    other = named(ROLLING_DEPLOYMENT, "db", labels={"tier": "db"}, namespace="other")
    cluster = Cluster(tmp_path, groups, own, other)

    assert cluster.upgrade(IDLE_DEPLOYMENT, running("2.0.0")).allowed
    assert {each.namespace for each in cluster.calls if each.plural != "freezes"} == {"default"}


def test_an_order_within_a_namespace_counts_cluster_scoped_objects(tmp_path):
    group = {"gates": ["deployment"], "after": [{"gate": "clusterversion"}], "perNamespace": True}
    cluster = Cluster(tmp_path, {"g": group}, part("clusterversion", "idle", "minor"))

    assert not cluster.upgrade(IDLE_DEPLOYMENT, running("2.0.0")).allowed


def test_members_that_take_too_long_to_read_are_not_blamed(tmp_path, monkeypatch):
    busy = named(ROLLING_DEPLOYMENT, "busy")
    cluster = Cluster(tmp_path, {"g": {"gates": ["deployment"], "maxConcurrent": 1}}, busy)

    def until_the_members_are_listed(reader):
        if any(call != "revise" and call.plural == "deployments" for call in cluster.calls):
            raise LookupFailed("the time is up")
        return 1

    monkeypatch.setattr(Reader, "remaining", until_the_members_are_listed)
    denial = cluster.upgrade(IDLE_DEPLOYMENT, running("2.0.0"))

    assert "group g cannot be checked, because the time is up" in denial.message


def test_members_are_counted_as_they_are_after_the_claim(tmp_path):
    """The order is checked first, and has read the same list."""
    first, second = pools(2)
    groups = {"g": ONE_POOL, "h": {"gates": ["nodepool"], "after": [{"group": "g"}]}}
    cluster = Overtaken(tmp_path, groups, CLUSTER, first, second)
    cluster.meanwhile = [pool("p0", "rolling", resourceVersion="2")]

    assert "held by NodePool default/p0 (RollingOut)" in cluster.upgrade(second, UPGRADE).message


def test_the_state_is_found_again_once_the_lock_is_taken(tmp_path):
    [member] = pools(1)
    cluster = Overtaken(tmp_path, {}, CLUSTER, member)
    cluster.meanwhile = [part("nodepool", "cluster", "clusterRolling")]

    assert not cluster.upgrade(member, UPGRADE).allowed
    assert not any(cluster.pools.values())


@pytest.mark.parametrize(
    ("change", "holder"),
    [
        ({}, "just admitted"),
        ({"metadata": {"resourceVersion": "2"}, "status": {"conditions": "?"}}, "Unknown"),
        ({"metadata": {"resourceVersion": "2"}}, None),
    ],
)
def test_a_lock_is_held_until_its_holders_state_is_known(tmp_path, change, holder):
    [member] = pools(1)
    hosted = merged(part("hostedcluster", "idle"), CLUSTER, {"metadata": {"resourceVersion": "1"}})
    cluster = Cluster(tmp_path, {}, hosted, member)
    assert cluster.upgrade(member, UPGRADE).allowed
    cluster.store(merged(member, change))

    verdict = cluster.upgrade(hosted, {"spec": {"release": {"image": "ocp:4.21.9-x86_64"}}})

    assert verdict.allowed is (holder is None)
    assert holder is None or f"has just begun: NodePool default/p0 ({holder})" in verdict.message


def test_a_create_holds_its_lock_until_it_is_stored(tmp_path):
    installed = part("revision", "revision", "first", "installed")
    cluster = Cluster(tmp_path, {}, installed, part("revision", "extension"))
    second, third = (named(part("revision", "revision", "other"), f"demo-{n}") for n in (2, 3))

    assert cluster.policy.validate(write_request(second)).allowed
    assert "demo-2 (just admitted)" in cluster.policy.validate(write_request(third)).message


def test_a_dry_run_takes_no_place(tmp_path):
    first, second = pools(2)
    cluster = Cluster(tmp_path, {"g": ONE_POOL}, CLUSTER, first, second)

    request = replace(write_request(merged(first, UPGRADE), first), dry_run=True)

    assert cluster.policy.validate(request).allowed
    assert cluster.upgrade(second, UPGRADE).allowed


def test_a_claim_is_judged_by_its_object_as_it_is_after_the_lease_was_read(tmp_path):
    """Otherwise the claim of a second upgrade looks spent, as the object's version is another."""
    first, second = pools(2)
    groups = {"a": ONE_POOL | {"maxConcurrent": 2}, "b": ONE_POOL}
    newer = pool("p0", resourceVersion="2")

    class Upgraded(Cluster):
        def read(self, pool, timeout):
            if pool == "group/b/":
                self.store(newer)
            return super().read(pool, timeout)

    cluster = Upgraded(tmp_path, groups, CLUSTER, first, second)
    member = Member("nodepool", "NodePool", "default", "p0")
    cluster.pools.update({f"group/{name}/": [Claim(member, "2", math.inf)] for name in groups})

    assert "default/p0 (just admitted)" in cluster.upgrade(second, UPGRADE).message


def test_a_predecessor_whose_state_is_unknown_is_waited_for(tmp_path):
    groups = {"g": {"gates": ["deployment"], "after": [{"gate": "nodepool"}]}}
    cluster = Cluster(tmp_path, groups, CLUSTER, merged(pool("a"), {"status": {"conditions": "?"}}))

    assert "default/a (Unknown)" in cluster.upgrade(IDLE_DEPLOYMENT, running("2.0.0")).message


def test_a_rollout_with_a_claim_takes_one_place_and_not_two(tmp_path):
    first, second = pools(2)
    cluster = Cluster(tmp_path, {"g": ONE_POOL | {"maxConcurrent": 2}}, CLUSTER, first, second)
    assert cluster.upgrade(first, UPGRADE).allowed
    cluster.store(pool("p0", "rolling", resourceVersion="2"))

    assert cluster.upgrade(second, UPGRADE).allowed


def test_a_denied_write_leaves_the_claim_of_an_earlier_write_to_its_object(tmp_path):
    first, second = pools(2)
    cluster = Cluster(tmp_path, {"g": ONE_POOL}, CLUSTER, first, second)
    assert cluster.upgrade(first, UPGRADE).allowed
    cluster.store(pool("busy", "rolling"))
    assert not cluster.upgrade(first, UPGRADE).allowed
    cluster.store(pool("busy"))

    assert "default/p0 (just admitted)" in cluster.upgrade(second, UPGRADE).message


def test_each_namespace_has_its_own_claims_where_the_group_says_so(tmp_path):
    group = {"gates": ["deployment"], "maxConcurrent": 1, "perNamespace": True}
    here, there = (named(IDLE_DEPLOYMENT, "a", namespace=n, resourceVersion="1") for n in "xy")
    cluster = Cluster(tmp_path, {"g": group}, here, there)

    assert cluster.upgrade(here, running("2.0.0")).allowed
    assert cluster.upgrade(there, running("2.0.0")).allowed


def test_a_namespace_with_no_predecessor_reads_no_other(tmp_path):
    group = {"gates": ["deployment"], "after": [{"gate": "statefulset"}], "perNamespace": True}
    cluster = Cluster(tmp_path, {"g": group})

    assert cluster.upgrade(IDLE_DEPLOYMENT, running("2.0.0")).allowed
    assert None not in {query.namespace for query in cluster.calls}


@pytest.mark.parametrize("pause", [5, 20, 34])
@pytest.mark.parametrize("others", [0, 1])
def test_a_write_that_is_retried_and_never_stored_yields(tmp_path, clock, pause, others):
    refused, waiting = pools(2)
    busy = [pool("busy", "rolling")] * others
    group = ONE_POOL | {"maxConcurrent": 1 + others}
    cluster = Cluster(tmp_path, {"g": group}, CLUSTER, refused, waiting, *busy)
    admitted_at = 0

    for _ in range(100 // pause + 3):
        if (verdict := cluster.upgrade(refused, UPGRADE)).allowed:
            admitted_at = clock.now
        clock.now += pause / 2
        if cluster.upgrade(waiting, UPGRADE).allowed:
            break
        clock.now += pause / 2
    else:
        pytest.fail("it never got its turn")

    assert clock.now - admitted_at >= cluster.lifetime
    assert "admitted but never stored" in verdict.message
    cluster.store(pool("p1", resourceVersion="2"))
    assert cluster.upgrade(refused, UPGRADE).allowed


def test_nobody_yields_to_a_write_that_has_stopped_asking_or_to_a_dry_run(tmp_path, clock):
    refused, waiting = pools(2)
    cluster = Cluster(tmp_path, {"g": ONE_POOL}, CLUSTER, refused, waiting)
    dry_run = replace(write_request(merged(waiting, UPGRADE), waiting), dry_run=True)

    for _ in range(3):
        assert cluster.upgrade(refused, UPGRADE).allowed
        assert not cluster.policy.validate(dry_run).allowed
    assert not cluster.upgrade(waiting, UPGRADE).allowed
    assert not cluster.upgrade(refused, UPGRADE).allowed
    clock.now += 5 * cluster.lifetime
    assert cluster.upgrade(refused, UPGRADE).allowed


def test_a_write_that_only_repeats_its_lock_yields_it(tmp_path, clock):
    [member] = pools(1)
    hosted = merged(part("hostedcluster", "idle"), CLUSTER, {"metadata": {"resourceVersion": "1"}})
    upgrade = {"spec": {"release": {"image": "ocp:4.21.9-x86_64"}}}
    cluster = Cluster(tmp_path, {}, hosted, member)
    assert cluster.upgrade(member, UPGRADE).allowed and cluster.upgrade(member, UPGRADE).allowed
    assert not cluster.upgrade(hosted, upgrade).allowed

    clock.now += cluster.lifetime + 1

    assert not cluster.upgrade(member, UPGRADE).allowed
    assert cluster.upgrade(hosted, upgrade).allowed
