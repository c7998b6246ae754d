"""What the next release of a CRD does to clients and to stored objects."""

from upgradegate._analysis.diff.comparison import compare
from upgradegate._analysis.diff.differences import Difference
from upgradegate._analysis.diff.stored import EndpointPair, harm_to
