"""How long a held member waits for the rest of its release."""

import pytest

from tests.gates.fleet import group_documents
from tests.gates.judging import config_of
from tests.gates.situations.model import OPTED_IN, resource
from upgradegate._gates.lookup import Reader
from upgradegate._server.admission.offline import ObjectsLookup
from upgradegate._server.reconcile.releasing import queue_of
from upgradegate._server.reconcile.tracking import sight

AFTER = {"after": [{"gate": "statefulset"}]}
ARRIVAL = 1000
METADATA = {"namespace": "default", "labels": OPTED_IN, "resourceVersion": "1"}
WEB = resource("apps/v1", "Deployment", "web", {}, {}, **METADATA)


@pytest.mark.parametrize(
    ("terms", "returns", "seconds"),
    [
        ({}, {}, 0),
        (AFTER, {}, 5),
        ({**AFTER, "settle": "2m"}, {}, 120),
        ({"settle": "30s"}, {"default": ARRIVAL}, 30),
    ],
)
def test_a_member_joins_the_queue_once_it_has_settled(tmp_path, terms, returns, seconds):
    group = {"gates": ["deployment"], "hold": True, **terms}
    gates = {each.name: each for each in config_of(tmp_path, group_documents({"all": group})).gates}
    gate = gates["deployment"]
    seen = sight(gate, gate.definition.resources[0], WEB, Reader(ObjectsLookup([]), 60), ARRIVAL)
    held = [seen._replace(held_since=ARRIVAL)]

    assert queue_of(held, gates, returns, ARRIVAL + seconds) == held
    assert not seconds or not queue_of(held, gates, returns, ARRIVAL + seconds - 1)
