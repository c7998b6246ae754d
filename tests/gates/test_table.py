"""What holds for every built-in gate, in every case of its suite."""

import re
from dataclasses import replace
from functools import partial
from unittest.mock import Mock

import pytest
from click.testing import CliRunner

from tests.gates.built_in_cases import built_in_cases, built_in_writes
from tests.gates.judging import config_of, default_config, update
from tests.gates.situations.model import OVERRIDE, annotated, merged, resource
from tests.support.paths import ROOT
from upgradegate._commands.main import main
from upgradegate._commands.test.gates.runner import run_case
from upgradegate._gates.table import Change
from upgradegate._server.admission.gating import verdict_of
from upgradegate._server.admission.offline import ObjectsLookup


def verdict_on(case, attempt, patch):
    """For one of a case's writes, with `patch` added."""
    write = attempt.write._replace(new=merged(attempt.write.new, patch))
    run = run_case(replace(case, attempts=[attempt._replace(write=write)]))
    return verdict_of(case.gate, write.resource.kind, run.decisions[-1])


def test_the_suites_reach_every_state_and_clause():
    arguments = ["test", "--coverage", "--fail-under=100", "--jobs=1", str(ROOT / "schemas/gates")]

    result = CliRunner().invoke(main, arguments)

    assert result.exit_code == 0, result.output


def test_every_gated_kind_has_cases():
    gated = {each.kind for gate in default_config().gates for each in gate.definition.resources}

    assert gated == {new["kind"] for new, _, _ in built_in_writes()}


def test_the_override_that_a_denial_names_is_admitted_and_audited():
    overridden = set()
    for case in built_in_cases():
        for attempt in (each for each in case.attempts if each.verdict == "Deny"):
            denial = verdict_on(case, attempt, {})
            assert denial.code == 403
            if named := re.search(f"{OVERRIDE}=(\\S+)$", denial.message):
                verdict = verdict_on(case, attempt, annotated(named[1]))
                assert verdict.audit.get("override") == named[1], (case.name, verdict)
                assert verdict.allowed
                overridden.add(case.gate.name)

    assert overridden == {gate.name for gate in default_config().gates}


@pytest.mark.parametrize("gate", ["argo-rollout", "clusterversion", "hostedcluster", "revision"])
def test_a_write_that_continues_is_no_override_whatever_annotation_is_left(gate):
    outcomes = set()
    for case in built_in_cases(gate):
        for attempt in case.attempts:
            plain = run_case(replace(case, attempts=[attempt])).decisions[-1:]
            if plain and plain[0].rollout and plain[0].change is Change.CONTINUE:
                left = plain[0].requested.override_value(plain[0].current)
                outcomes.add(verdict_on(case, attempt, annotated(left)).outcome)

    assert outcomes
    assert "overridden" not in outcomes


RETURNS_BY_LOOKUP = """
apiVersion: upgradegate/v1
kind: Gate
name: widget
resources: [{group: example.com, version: v1, kind: Widget, plural: widgets}]
target: self.spec.version
related: {others: {}}
states: [{state: RollingOut, when: "true"}]
returns: others.exists(other, other.spec.version == requested)
"""


def test_an_override_makes_no_lookup_to_find_out_that_it_is_a_return(tmp_path):
    stored = resource("example.com/v1", "Widget", "web", {"version": "2"})
    back = {"spec": {"version": "1"}}
    lookup = Mock(wraps=ObjectsLookup([merged(stored, back)]))
    judged = partial(
        update, stored, back, config=config_of(tmp_path, RETURNS_BY_LOOKUP), lookup=lookup
    )

    assert (judged(annotated("1")).outcome, lookup.find.call_count) == ("overridden", 0)
    assert (judged().outcome, lookup.find.call_count) == ("warned", 1)


def test_a_label_can_be_edited_in_any_state():
    for case in (each for each in built_in_cases() if each.stored):
        label = {"metadata": {"labels": {"team": "blue"}}}

        verdict = update(case.stored.old, label, related=case.related)

        assert (verdict.allowed, verdict.warnings) == (True, ()), case.name
