"""What the workload gates cost, which their suites cannot show."""

import pytest

from tests.gates.built_in_cases import built_in_cases
from upgradegate._gates.decision import decide_alone
from upgradegate._gates.lookup import Reader
from upgradegate._gates.table import Change, State
from upgradegate._server.admission.offline import ObjectsLookup

GATES = pytest.mark.parametrize("gate", ["deployment", "statefulset", "daemonset"])


class CrowdedLookup(ObjectsLookup):
    """Finds each pod many times over, and remembers what it was asked for."""

    def __init__(self, objects, copies=1):
        super().__init__(objects)
        self.asked, self._copies = [], copies

    def find(self, query, timeout):
        self.asked.append(query.plural)
        return super().find(query, timeout) * (self._copies if query.plural == "pods" else 1)


def case_of(gate):
    """Mid-rollout. Its first write goes back, and its last names a new template."""
    return next(case for case in built_in_cases(gate) if "Helm rolls back" in case.name)


@GATES
def test_a_return_takes_one_lookup(gate):
    case = case_of(gate)
    lookup = CrowdedLookup(case.related)

    decision = decide_alone(case.gate, case.attempts[0].write, Reader(lookup, 60), case.now)

    assert (decision.change, len(lookup.asked)) == (Change.RETURN, 1)


@GATES
def test_five_thousand_pods_fit_the_budget_of_an_expression(gate):
    case = case_of(gate)
    lookup = CrowdedLookup(case.related, copies=5000)

    decision = decide_alone(case.gate, case.attempts[-1].write, Reader(lookup, 60), case.now)

    assert "pods" in lookup.asked
    assert (decision.rollout.state, decision.trace.errors) == (State.ROLLING_OUT, {})


def test_an_idle_deployment_looks_for_rollouts_only_when_it_is_written():
    case = next(case for case in built_in_cases("deployment") if "no lookup" in case.name)
    write = case.attempts[0].write
    for_a_write, for_a_survey = CrowdedLookup([]), CrowdedLookup([])

    decide_alone(case.gate, write, Reader(for_a_write, 60), 0)
    decide_alone(case.gate, write._replace(new=None), Reader(for_a_survey, 60), 0)

    assert (for_a_write.asked, for_a_survey.asked) == (["rollouts"], [])
