"""The worst-case cost of an expression, in the server's units and by its reckoning."""

from upgradegate._kube.cel.estimate.amounts import Amount, Unsized
from upgradegate._kube.cel.estimate.operands import Place
from upgradegate._kube.cel.estimate.traversal import estimate_cost

__all__ = ["Amount", "Place", "Unsized", "estimate_cost"]
