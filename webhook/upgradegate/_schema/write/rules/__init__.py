"""The last stage of validation: `x-kubernetes-validations`."""

from upgradegate._schema.write.rules.check import check_rules
from upgradegate._schema.write.rules.plan import has_rules

__all__ = ["check_rules", "has_rules"]
