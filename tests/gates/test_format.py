"""What each key of the gate format does, on a gate that uses nothing else."""

import time
from datetime import UTC, datetime

import pytest

from tests.gates.judging import config_of, update
from upgradegate._gates.lookup import LookupFailed
from upgradegate._kube.files.source import InputError
from upgradegate._server.admission.offline import ObjectsLookup

HEADER = "apiVersion: upgradegate/v1\n"
GATE = f"""{HEADER}kind: Gate
name: thing
resources: [{{group: example.com, versions: [v2, v1], kind: Thing, plural: things}}]
target: self.spec.?version.orValue(dyn(null))
installed: status.?version
"""
STATES = """states:
  - {state: RollingOut, when: status.phase == 'Busy', since: status.?since}
  - {state: Retrying, when: status.phase == 'Failing'}
"""
FUNCTIONS = f"---\n{HEADER}kind: Functions\nname: shared\nfunctions:\n"
PODS = "related: {pods: {resource: {group: '', version: v1, plural: pods}, optional: true}}\n"
STUCK = "states: [{state: Blocked, when: size(pods) > 0}, {state: RollingOut, when: 'true'}]\n"
POD = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}}
PARTS = f"""---
{HEADER}kind: Gate
name: part
resources: [{{group: example.com, version: v1, kind: Part, plural: parts}}]
target: self.spec.version
related: {{things: {{gate: thing, name: "'a'"}}}}
states:
  - state: RollingOut
    when: things.exists(thing, thing.state != 'Complete')
    subject: things[0].object.metadata.name + ' from ' + things[0].installed
"""


def thing(phase="Busy", version="v1", kind="Thing", metadata=None, **status):
    return {
        "apiVersion": f"example.com/{version}",
        "kind": kind,
        "metadata": {"name": "a", **(metadata or {})},
        "spec": {"version": "2.1.0"},
        "status": {"phase": phase, "version": "2.0.0", **status},
    }


def ago(seconds):
    return datetime.fromtimestamp(time.time() - seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


@pytest.fixture
def ask(tmp_path):
    def verdict(text, stored=None, to="3.0.0", states=STATES, **cluster):
        config = config_of(tmp_path, GATE + states + text)
        return update(stored or thing(), {"spec": {"version": to}}, config=config, **cluster)

    return verdict


class Counting(ObjectsLookup):
    def __init__(self, *objects, failure=None):
        super().__init__(objects)
        self.queries, self.failure = [], failure

    def find(self, query, timeout):
        self.queries.append(query)
        if self.failure:
            raise self.failure
        return super().find(query, timeout)


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_each_listed_version_is_gated(ask, version):
    assert not ask("", thing(version=version)).allowed


def test_a_version_that_is_not_listed_is_reported(ask):
    verdict = ask("", thing(version="v3"))

    assert verdict.allowed
    assert verdict.warnings == ("gate thing does not cover version v3, so this was not gated",)


@pytest.mark.parametrize(
    ("rule", "to", "allowed"),
    [
        ("{}", "2.1.1", True),
        ("{}", "v2.1.10", True),
        ("{}", "2.1.0-rc.1", False),
        ("{}", "2.2.0", False),
        ("{}", "3.1.1", False),
        ("{}", "latest", False),
        ("{from: \"'5.0.3'\"}", "5.0.4", True),
        ("{from: \"'5.0.3'\"}", "2.1.1", False),
        ("{to: \"requested.replace('tag-', '')\"}", "tag-2.1.1", True),
        ("requested == 'cure'", "cure", True),
    ],
)
def test_fixing_forward(ask, rule, to, allowed):
    verdict = ask(f"fixesForward: {rule}", thing("Failing"), to)

    assert (verdict.allowed, verdict.expression_errors) == (allowed, ())
    assert not ask(f"fixesForward: {rule}", thing("Busy"), to).allowed


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        (
            "fixesForward: {}",
            "error. Let it finish, go back to 2.0.0, fix forward to a 2.1 version above 2.1.0, "
            "or override with the annotation upgradegate/override-to=3.0.0",
        ),
        (
            "fixesForward: {from: \"'a digest'\"}\nwaysOut: {override: {when: 'false'}}",
            "error. Let it finish, or go back to 2.0.0",
        ),
        (
            "waysOut:\n  wait: {when: state != 'Retrying'}\n  override: {when: 'false'}\n"
            "  return: {advice: \"'run undo ' + installed + ' .'\"}",
            "error. Run undo 2.0.0 .",
        ),
        (
            "notes:\n  - {when: 'true', text: \"'spec.x is ignored.'\"}\n"
            "  - {when: 'false', text: current}",
            "error. spec.x is ignored. Let it finish, go back to 2.0.0, "
            "or override with the annotation upgradegate/override-to=3.0.0",
        ),
    ],
)
def test_a_denial_says_what_the_gate_chooses(ask, text, ending):
    assert ask(text, thing("Failing")).message.endswith(ending)


def test_a_denial_offers_no_return_to_the_name_that_is_already_set(ask):
    stored = thing()
    stored["status"]["version"] = "2.1.0"

    assert "go back" not in ask("", stored).message


@pytest.mark.parametrize(
    ("phase", "to", "told"),
    [
        ("Done", "3.0.0", "Other in Complete"),
        ("Done", "2.0.0", "Return in Complete"),
        ("Busy", None, "Cancel in RollingOut"),
    ],
)
def test_a_warning_follows_an_admitted_write(ask, phase, to, told):
    verdict = ask("warnings: [{when: 'true', text: change + ' in ' + state}]", thing(phase), to)

    assert (verdict.outcome, verdict.warnings[-1]) == ("warned", told)


def test_a_gates_own_name_wins_over_one_that_was_added_later(ask):
    variables = "variables: [{name: state, expression: \"'mine'\"}, {name: now, expression: state}]"

    verdict = ask(f"{variables}\nnotes: [{{when: 'true', text: state + now}}]")

    assert "Minemine" in verdict.message


@pytest.mark.parametrize(
    ("fields", "seen"),
    [
        ("null", "has(pods[0].spec.b)"),
        ("[]", "size(pods[0]) == 1 && pods[0].metadata.name == 'a'"),
        ("[spec.a, status]", "pods[0].spec == {'a': [{'c': 1}]} && !has(pods[0].status)"),
        ("[spec.a.other]", "pods[0].spec == {'a': [{'c': 1}]}"),
        ("[]", "pods[0].metadata.managedFields[0].fieldsV1['f:spec'] == {'f:a': {}}"),
    ],
)
def test_a_gate_sees_the_fields_that_it_names(ask, fields, seen):
    metadata = {"name": "a", "managedFields": [{"fieldsV1": {"f:spec": {"f:a": {}}}}]}
    pod = POD | {"metadata": metadata, "spec": {"a": [{"c": 1}], "b": 2}}
    related = PODS.replace("optional: true", f"fields: {fields}")

    verdict = ask(related, states=f'states: [{{state: Blocked, when: "{seen}"}}]\n', related=[pod])

    assert (verdict.audit["state"], verdict.expression_errors) == ("Blocked", ())


def test_another_gates_objects_cannot_be_trimmed(ask):
    with pytest.raises(InputError, match="cannot have 'fields'"):
        ask("related: {pools: {gate: nodepool, fields: []}}")


def test_control_characters_do_not_reach_a_denial(ask):
    message = ask("", thing(since="a\x1b[2J\x00\x9b\u202eb")).message

    assert r"(since a\x1b[2J\x00\x9b\u202eb)" in message


def managed(seconds, **entry):
    return {"managedFields": [{"time": ago(seconds), "fieldsV1": {"f:spec": {}}, **entry}]}


@pytest.mark.parametrize(
    ("stored", "allowed"),
    [
        (thing(since=ago(7200)), True),
        (thing("Failing", metadata=managed(7200)), True),
        (thing(since=ago(7200), metadata=managed(5, subresource="scale")), True),
        (thing(since=ago(7200), metadata=managed(5)), False),
        (thing(since=ago(5), metadata=managed(7200)), False),
        (thing(since="yesterday"), False),
    ],
)
@pytest.mark.parametrize(
    "limit",
    [
        "blockedAfterSeconds: 3600",
        f"---\n{HEADER}kind: Config\ngates: {{thing: {{blockedAfterSeconds: 3600}}}}",
    ],
)
def test_an_overdue_rollout_is_blocked(ask, limit, stored, allowed):
    verdict = ask(limit, stored)

    assert verdict.allowed is allowed
    assert ("has not finished within 3600 s" in verdict.message) is allowed


def test_an_optional_lookup_decides_an_upgrade(ask):
    lookup = Counting(POD)

    assert ask(PODS, states=STUCK, lookup=lookup).audit["state"] == "Blocked"
    assert len(lookup.queries) == 1


def test_a_return_is_spared_an_optional_lookup(ask):
    lookup = Counting(POD)

    assert ask(PODS, to="2.0.0", states=STUCK, lookup=lookup).allowed
    assert lookup.queries == []


def test_a_gate_does_without_an_optional_lookup_that_fails(ask):
    verdict = ask(PODS, states=STUCK, lookup=Counting(failure=LookupFailed("pods is forbidden")))

    assert verdict.audit["state"] == "RollingOut"
    assert "pods is forbidden" in verdict.message


def test_versions_of_a_related_resource_are_tried_in_order(ask):
    lookup = Counting()

    ask("related: {pods: {}}", states=STUCK, lookup=lookup)

    assert [query.version for query in lookup.queries] == ["v2", "v1"]


@pytest.mark.parametrize("action", ["Deny", "Disabled"])
def test_a_gate_asks_another(ask, action):
    text = f"{PARTS}---\n{HEADER}kind: Config\ngates: {{thing: {{action: {action}}}}}"
    part = thing(kind="Part")

    assert "a from 2.0.0 is still rolling out" in ask(text, part, related=[thing()]).message
    assert ask(text, part, related=[thing("Done")]).allowed
    assert ask(text, part, related=[thing() | {"status": {}}]).audit["state"] == "Unknown"


def test_a_gate_calls_shared_functions(ask):
    functions = (
        "  - {name: isOdd, parameters: [text], expression: shared.major(text) % 2 == 1}\n"
        "  - {name: major, parameters: [text], expression: \"int(text.split('.')[0])\"}\n"
    )
    text = f"returns: shared.isOdd(requested)\n{FUNCTIONS}{functions}"

    assert ask(text, to="3.0.0").allowed
    assert not ask(text, to="4.0.0").allowed
    [error] = ask(text, to="x").expression_errors
    assert error.endswith(", in shared.major, in shared.isOdd")


def test_functions_that_multiply_their_calls_run_out_of_budget(ask):
    calls = "  - {{name: f{0}, expression: shared.f{1}() + shared.f{1}()}}\n"
    last = "  - {name: f40, expression: size(lists.range(100000))}"
    functions = "".join(calls.format(n, n + 1) for n in range(40)) + last

    [error] = ask(f"returns: shared.f0() > 0\n{FUNCTIONS}{functions}").expression_errors

    assert "cost limit exceeded" in error


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("returns: requested == status.verison", "returns of gate thing: no such key: verison"),
        ("continues: requested", "continues of gate thing: the result is not true or false"),
        ("targetName: '1'", "targetName of gate thing: the result is not a string"),
        (
            "variables: [{name: old, expression: status.x}]\nreturns: requested == old",
            "returns of gate thing: no such key: x, in old",
        ),
    ],
)
def test_a_failed_expression_is_named(ask, text, error):
    assert ask(text).expression_errors == (error,)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("related: {a: {gate: thnig}}", 'did you mean "thing"'),
        ("related: {a: {gate: thing}}", "gate thing asks itself"),
        ("related: {a: {gate: x, resource: {group: '', version: v1, plural: p}}}", "not both"),
        ("related: {a: {resource: {group: '', plural: pods}}}", "either 'version' or 'versions'"),
        ("related: {a: {name: b}}\nvariables: [{name: b, expression: a}]", "depends on itself"),
        ("fixesForward: {form: current}", 'did you mean "from"'),
        ("returns: versions.minor() == ''", "takes 1 argument"),
        ("preflight: {when: versions.minor('') == '', warning: a}", "the apiserver runs when"),
        (FUNCTIONS + "  - {name: a, expression: shared.a()}", "shared.a calls itself"),
        (FUNCTIONS + "  - {name: a, expression: self}", "undeclared reference to 'self'"),
        (FUNCTIONS + "  - {name: a, expression: '1'}\n" * 2, "already called shared.a"),
    ],
)
def test_a_mistake_stops_loading(ask, text, cause):
    with pytest.raises(InputError) as refusal:
        ask(text)

    assert cause in refusal.value.cause
    assert refusal.value.position
