"""What there is to do at each schema node. Each part is worked out when first reached."""

from functools import cached_property

from upgradegate._kube.go.text import trim_space
from upgradegate._kube.objects import JsonObject
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.tree.tree import RULES, Schema, once_per_schema
from upgradegate._schema.tree.walk import reaches
from upgradegate._schema.write.rules.rule import Rule
from upgradegate._schema.write.rules.typed import Converter, converter


def has_rules(raw: JsonObject) -> bool:
    return bool(raw.get(RULES))


class RulePlan:
    def __init__(self, schema: Schema, version: KubeVersion) -> None:
        self._version = version
        self.schema = schema

    @cached_property
    def rules(self) -> list[Rule]:
        return [
            Rule(self.schema, index, self._version)
            for index, raw in enumerate(self.schema.rules)
            if trim_space(raw.get("rule") or "")
        ]

    @cached_property
    def rules_without_old(self) -> list[Rule]:
        return [rule for rule in self.rules if rule.optional_old or not rule.is_transition]

    @cached_property
    def convert(self) -> Converter | None:
        return converter(self.schema, self._version)

    @cached_property
    def properties(self) -> dict[str, "RulePlan"]:
        return {
            name: plan
            for name, child in self.schema.properties.items()
            if (plan := self._below(child))
        }

    @cached_property
    def elements(self) -> "RulePlan | None":
        """For the items of a list, or the values of a map."""
        return self._below(self.schema.items or self.schema.additional)

    def _below(self, schema: Schema | None) -> "RulePlan | None":
        return plan_for(schema, self._version) if schema and reaches(schema, has_rules) else None


plan_for = once_per_schema(RulePlan)
