"""The last stage of validation: `x-kubernetes-validations`."""

from upgradegate._schema.write.rules.check import check_rules, has_rules

__all__ = ["check_rules", "has_rules"]
