"""The last stage of validation: `x-kubernetes-validations`."""

from upgradegate._crd.rules.check import check_rules

__all__ = ["check_rules"]
