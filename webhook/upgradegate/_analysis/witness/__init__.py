"""A search for the writes that show what a schema accepts and refuses."""

from upgradegate._analysis.witness.constraints import (
    Constraint,
    constraints_at,
    constraints_of,
    fields_of,
)
from upgradegate._analysis.witness.patterns import matching
from upgradegate._analysis.witness.search import Placed, Search
