"""A search for the writes that show what a schema accepts and refuses."""

from upgradegate._analysis.witness.constraints import (
    Constraint,
    constraints_at,
    constraints_of,
    fields_of,
)
from upgradegate._analysis.witness.drafts import Draft
from upgradegate._analysis.witness.patterns import matching
from upgradegate._analysis.witness.search import Placed, Search
from upgradegate._analysis.witness.twins import (
    NodeValues,
    Theme,
    Twin,
    is_checked,
    is_transition,
    rule_twin,
    rule_variants,
    twins_at,
    values_by_node,
    variant_refuses,
)
