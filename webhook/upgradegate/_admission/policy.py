"""Every rule, behind the two calls that a server makes."""

from upgradegate._admission.config import Config
from upgradegate._admission.review import Request
from upgradegate._admission.verdict import Verdict
from upgradegate._rollout import Lookup


class Policy:
    """Safe to share between threads. Neither call raises."""

    def __init__(self, config: Config, lookup: Lookup | None) -> None:
        self._config = config
        self._lookup = lookup

    def validate(self, request: Request) -> Verdict:
        return Verdict()

    def mutate(self, request: Request) -> Verdict:
        return Verdict()
