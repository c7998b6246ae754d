import json
from pathlib import Path

import pytest

GATE = """\
apiVersion: upgradegate/v1
kind: Gate
name: database
resources: [{group: example.com, version: v1, kind: Database, plural: databases}]
operations: [CREATE, UPDATE]
optIn: true
target: self.spec.version
installed: status.?version
fixesForward: {}
related:
  backups: {resource: {group: example.com, version: v1, plural: backups}}
states:
  - {state: Blocked, when: "backups.size() > 1"}
  - state: Retrying
    when: has(status.failure)
    waitingFor: status.failure.message
  - {state: RollingOut, when: "status.?version.orValue(current) != current", since: status.?since}
healthy: "!has(status.degraded)"
hold:
  set: {spec.wait: "written.spec.?waitFor.orValue({'turn': true}).turn"}
  obstacle: "has(written.spec.eager) ? 'it is eager' : ''"
  emergency: "has(status.degraded) ? 'it is degraded' : ''"
  paused: has(self.spec.paused)
notes:
  - {when: "backups.size() == 1", text: "'it has a backup'"}
"""
HEAD = """\
apiVersion: upgradegate/v1
kind: GateSuite
gate: database
include: [gate.yaml]
objects:
  idle:
    apiVersion: example.com/v1
    kind: Database
    metadata: {name: a, labels: {upgradegate/gate: enabled}}
    spec: {version: 1.1.0}
  rolling: [idle, {status: {version: 1.0.0, since: "2026-03-14T09:00:00Z"}}]
  backup: {apiVersion: example.com/v1, kind: Backup}
  next: {spec: {version: 2.0.0}}
  loop: [idle, loop]
cases:
"""
FIRST_LINE = HEAD.count("\n") + 1
OVERRIDE = "{metadata: {annotations: {upgradegate/override-to: 2.0.0}}}"
FAILING = "[rolling, {status: {failure: {}}}]"
HOLD = "groups: {all: {hold: true, maxConcurrent: 1}}"
OTHER = "{metadata: {name: b}}"
SOAKING = (
    f"groups: {{all: {{maxConcurrent: 1, soak: 10m}}}}, related: [[idle, {OTHER}]], "
    "relatedRecords: {b: {since: '2026-03-14T09:00:00Z'}}"
)
HOUR_LIMIT = "config: {gates: {database: {blockedAfterSeconds: 3600}}}"


def suite_of(*cases):
    return HEAD + "".join(f"  - {{name: c, {case}}}\n" for case in cases)


def write(patch, rest, stored="rolling"):
    return f"stored: {stored}, writes: [{{patch: {patch}, {rest}}}]"


@pytest.fixture(autouse=True)
def _gate(folder):
    Path("gate.yaml").write_text(GATE)


PASSING = [
    "stored: idle, state: Complete",
    "stored: rolling, related: [backup], state: RollingOut, says: It has a backup",
    "stored: [rolling, {status: null}], state: Complete",
    "stored: rolling, unreadable: [backups], state: Unknown",
    f"stored: rolling, {HOUR_LIMIT}, now: 2026-03-14T09:59:00Z, state: RollingOut",
    f"stored: rolling, {HOUR_LIMIT}, now: 2026-03-14T10:01:00Z, state: Blocked",
    f"stored: {FAILING}, state: Retrying, errors: 'no such key: message'",
    "related: [backup, backup], state: Blocked, writes: [{create: idle, verdict: Warn}]",
    "config: {gates: {database: {action: Disabled}}}, " + write("next", "verdict: Deny"),
    write("next", "verdict: Deny, says: [go back to 1.0.0], neverSays: fix forward"),
    write(f"[next, {OVERRIDE}]", "verdict: Override"),
    write("{spec: {version: 1.0.0}}", "verdict: Warn, says: going back"),
    write("{spec: {version: 1.1.1}}", "verdict: Warn, errors: ['states[1]']", FAILING),
    write("{spec: {size: 2}}", "verdict: Allow"),
    "stored: idle, healthy: true",
    f"{HOLD}, " + write("next", "verdict: Hold, stores: {spec: {wait: true}}", "idle"),
    f"{HOLD}, " + write("[next, {spec: {eager: true}}]", "verdict: Allow", "idle"),
    f"{HOLD}, stored: [idle, {{spec: {{paused: true}}}}], held: next, state: Held, says: others go",
    f"{HOLD}, stored: idle, held: next,"
    " writes: [{release: true, verdict: Allow, stores: {spec: {wait: null}}}]",
    f"{HOLD}, stored: idle, held: next, related: [[rolling, {OTHER}]],"
    " writes: [{release: true, verdict: Deny, says: Database b (RollingOut)}]",
    f"{HOLD}, stored: [idle, {{status: {{degraded: true}}}}], held: next, healthy: false,"
    " writes: [{release: true, verdict: Override, says: it is degraded}]",
    f"{SOAKING}, now: 2026-03-14T09:09:00Z, " + write("next", "verdict: Deny, says: soak", "idle"),
    f"{SOAKING}, now: 2026-03-14T09:11:00Z, " + write("next", "verdict: Allow", "idle"),
]


def test_cases_that_hold_pass_and_cover_the_gate(run):
    result = run("--coverage", "--fail-under=100", suite=suite_of(*PASSING))

    assert result.exit_code == 0, result.output
    assert "Coverage 100.0%: 4 of 4 gate states, 8 of 8 gate clauses" in result.output
    assert f"{len(PASSING)} passed" in result.output


@pytest.mark.parametrize(
    ("case", "points_at", "says"),
    [
        ("stored: rolling, state: Complete", "Complete", "the state is RollingOut, not Complete"),
        ("stored: rolling, says: blocked", "blocked", "actual: 1.1.0 is still rolling out"),
        (write("next", "verdict: Allow"), "Allow", "actual: Database cannot move to 2.0.0"),
        (write("next", "verdict: Deny", "idle"), "Deny", "the state is Complete"),
        (write("next", "verdict: Deny, says: [cannot, soon]"), "soon", 'lacks "soon"'),
        (write("next", "verdict: Deny, neverSays: go back"), "go back", 'says "go back"'),
        (write("next", "verdict: Deny, errors: oops"), "oops", 'no expression failed with "oops"'),
        (write("next", "verdict: Deny", FAILING), "{patch", "states[1].waitingFor of gate"),
        (f"stored: {FAILING}, state: Retrying", "{name", "no such key: message"),
        (write("{spec: {size: 2}}", "verdict: Deny"), "Deny", "does not change the target"),
        (
            write("next", "verdict: Deny", "[rolling, {metadata: {labels: null}}]"),
            "Deny",
            "only objects with the label upgradegate/gate=enabled",
        ),
        ("stored: idle, healthy: false", "false", "the object is healthy"),
        ("stored: idle, held: next, state: Held", "next", "this write is not held"),
        ("stored: idle, writes: [{release: true, verdict: Allow}]", "true", "nothing to release"),
        ("stored: idle, state: Held, groups: {a: {hol: true}}", "hol:", 'did you mean "hold"?'),
        ("stored: idle, state: Held, relatedRecords: {zz: {}}", "zz", "related has no object"),
        (
            f"{HOLD}, " + write("next", "verdict: Hold, stores: {spec: {wait: 2}}", "idle"),
            "stores",
            'actual: {"spec": {"wait": true}}',
        ),
        (
            f"{HOLD}, " + write("[next, {spec: {waitFor: {}}}]", "verdict: Allow", "idle"),
            "{patch",
            "hold.set.spec.wait of gate",
        ),
        ("stored: rolling", "{name", "the case checks nothing"),
        ("stored: rolling, stat: Complete", "stat", 'did you mean "state"?'),
        ("stored: roling, state: Complete", "roling", 'did you mean "rolling"?'),
        ("stored: [], state: Complete", "[]", "an object is a mapping"),
        ("stored: next, state: Complete", "next", "the object has no apiVersion"),
        ("stored: backup, state: Complete", "backup", "does not cover Backup in example.com/v1"),
        ("stored: idle, state: Complete, now: noon", "noon", "a time with its zone"),
        ("stored: idle, state: Complete, unreadable: [pods]", "pods", "reads no pods"),
        ("stored: idle, says: [1.0]", "1.0", "quote a number"),
        ("stored: idle, state: Complete, config: {preflite: Allow}", "preflite", "unknown key"),
        ("writes: [{patch: next, verdict: Deny}]", "next", "nothing to patch"),
        ("stored: idle, writes: [{verdict: Deny}]", "{verdict", "either 'patch' or 'create'"),
        ("stored: rolling, writes: [{create: idle, verdict: Deny}]", "idle", "has no stored"),
    ],
)
def test_a_failure_points_at_its_cause_and_the_other_cases_run(run, case, points_at, says):
    suite = suite_of(case, PASSING[0])

    result = run(suite=suite)

    column = suite.splitlines()[FIRST_LINE - 1].index(points_at) + 1
    assert result.exit_code == 1
    assert f"a.testsuite.yaml:{FIRST_LINE}:{column}: error:" in result.output
    assert says in result.output
    assert "1 passed" in result.output


def test_an_object_cannot_be_built_from_itself(run):
    assert "loop -> loop" in run(suite=suite_of("stored: loop, state: Complete")).output


@pytest.mark.parametrize(
    ("edit", "says"),
    [
        (("gate: database", "gate: databse"), 'did you mean "database"?'),
        (("[gate.yaml]", "[gone.yaml]"), "gone.yaml does not exist"),
        (("GateSuite", "GateTest"), "kind must be one of GateSuite"),
        (("cases:", "case:"), 'did you mean "cases"?'),
    ],
)
def test_a_suite_that_cannot_run_says_why(run, edit, says):
    result = run(suite=suite_of(PASSING[0]).replace(*edit))

    assert (result.exit_code, says in result.output) == (2, True), result.output


def test_coverage_lists_what_no_case_reaches(run):
    result = run("--coverage", "--fail-under=50", "--lcov=out", suite=suite_of(PASSING[1]))

    assert result.exit_code == 1
    assert "gate.yaml:15:11: warning: states[1].when: no case reaches this state" in result.output
    assert "fixesForward: no case reaches this clause" in result.output
    assert "1 of 4 gate states, 1 of 8 gate clauses; 50% is required" in result.output
    assert {"SF:gate.yaml", "DA:15,0", "DA:17,1"} <= set(Path("out").read_text().split())


def test_update_says_that_it_leaves_the_file(run):
    suite = suite_of("stored: rolling, state: Complete")

    assert "--update does not write gate suites" in run("--update", suite=suite).output
    assert Path("a.testsuite.yaml").read_text() == suite


def test_suites_run_in_several_processes(run):
    for name in "ab":
        Path(f"{name}.testsuite.yaml").write_text(suite_of(*PASSING))

    result = run(".", "--jobs=2", "--output=json", "--fail-under=100")

    assert result.exit_code == 0
    assert len(json.loads(result.stdout)["results"]) == 2 * len(PASSING)
