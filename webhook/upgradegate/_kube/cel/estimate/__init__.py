"""The worst-case cost of an expression, in the server's units and by its reckoning."""

from upgradegate._kube.cel.estimate.operands import CEILING, ELEMENTS, KEYS, Unsized
from upgradegate._kube.cel.estimate.traversal import estimate_cost
