"""What there is to do at each schema node. Each part is worked out when first reached."""

import marshal
from typing import Any

from upgradegate._kube.go.text import trim_space
from upgradegate._kube.objects import JsonObject
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.tree.lazy import lazy
from upgradegate._schema.tree.tree import RULES, Schema, once_per_schema
from upgradegate._schema.tree.walk import reaches
from upgradegate._schema.write.rules.rule import Rule
from upgradegate._schema.write.rules.typed import Converter, Reading, converter

_REMEMBERED_VALUES = 256
_REMEMBERED_BYTES = 1024


def has_rules(raw: JsonObject) -> bool:
    return bool(raw.get(RULES))


class RulePlan:
    def __init__(self, schema: Schema, version: KubeVersion) -> None:
        self._version = version
        self.schema = schema
        # New objects repeat their small parts, defaults above all. By fingerprint, these are
        # some that passed every rule at and below this node, and what that cost.
        self.passed: dict[bytes, int] = {}

    @lazy
    def rules(self) -> list[Rule]:
        return [
            Rule(self.schema, index, self._version)
            for index, raw in enumerate(self.schema.rules)
            if trim_space(raw.get("rule") or "")
        ]

    @lazy
    def rules_without_old(self) -> list[Rule]:
        return [rule for rule in self.rules if rule.optional_old or not rule.is_transition]

    @lazy
    def convert_new(self) -> Converter | None:
        return converter(self.schema, Reading(self._version, well_typed=True))

    @lazy
    def convert_any(self) -> Converter | None:
        return converter(self.schema, Reading(self._version, well_typed=False))

    @lazy
    def properties(self) -> dict[str, "RulePlan"]:
        return {
            name: plan
            for name, child in self.schema.properties.items()
            if (plan := self._below(child))
        }

    @lazy
    def elements(self) -> "RulePlan | None":
        """For the items of a list, or the values of a map."""
        return self._below(self.schema.items or self.schema.additional)

    def remember(self, fingerprint: bytes, cost: int) -> None:
        if len(fingerprint) <= _REMEMBERED_BYTES:
            if len(self.passed) >= _REMEMBERED_VALUES:
                self.passed.clear()
            self.passed[fingerprint] = cost

    def _below(self, schema: Schema | None) -> "RulePlan | None":
        return plan_for(schema, self._version) if schema and reaches(schema, has_rules) else None


plan_for = once_per_schema(RulePlan)


def fingerprint(value: Any) -> bytes:
    """Equal only for the same JSON. Later marshal formats also record which objects are shared."""
    return marshal.dumps(value, 2)
