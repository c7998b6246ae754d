"""The last stage of validation: `x-kubernetes-validations`."""

from upgradegate._crd.rules.check import check_rules
from upgradegate._crd.rules.plan import has_rules

__all__ = ["check_rules", "has_rules"]
