"""A cluster in memory, with its claims, and the real policy in front of it."""

import time
from collections import defaultdict

from tests.gates.fleet import group_documents
from tests.gates.judging import config_of
from tests.gates.situations.model import merged
from upgradegate._server.admission.offline import ObjectsLookup, write_request
from upgradegate._server.admission.policy import Policy


class Cluster(ObjectsLookup):
    """Both the lookup and the claims. An admitted write is stored only by `store`."""

    lifetime = 35

    def __init__(self, folder, groups, *objects, more=""):
        super().__init__(objects)
        self.objects = list(objects)
        self.pools, self.calls = defaultdict(list), []
        self.config = config_of(folder, group_documents(groups) + more)
        self.policy = Policy(self.config, self, self)

    def upgrade(self, stored, *patches):
        self.calls.clear()
        return self.policy.validate(write_request(merged(stored, *patches), stored))

    def store(self, *written):
        def key(each):
            return each["kind"], each["metadata"]["name"]

        self.objects = list({key(each): each for each in (*self.objects, *written)}.values())
        super().__init__(self.objects)

    def find(self, query, timeout):
        if query.plural != "freezes":
            self.calls.append(query)
        return super().find(query, timeout)

    def read(self, pool, timeout):
        return [each for each in self.pools[pool] if each.expires > time.time()]

    def revise(self, pool, revision, timeout):
        self.calls.append("revise")
        asked = len(self.calls)
        revised = revision([each for each in self.pools[pool] if each.expires > time.time()])
        assert len(self.calls) == asked, "a lookup held up everyone who waits for the Lease"
        if revised is not None:
            self.pools[pool] = revised
