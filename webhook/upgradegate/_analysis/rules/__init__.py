"""What can be told of a CEL rule without running it: its shape, its reads, and proofs."""

from upgradegate._analysis.rules.proof.prover import (
    always_holds,
    keyword_follows,
    never_errors,
    new_rule_never_errors,
    rule_follows,
)
from upgradegate._analysis.rules.proof.translation import junctors_of
from upgradegate._analysis.rules.reads import Condition, Read, reads_of
from upgradegate._analysis.rules.syntax import (
    AND,
    COMPARISONS,
    IF,
    NOT,
    OR,
    QUANTIFIERS,
    field_named,
    is_call,
    is_condition,
    is_has,
    is_presence_test,
    is_unchanged_test,
    operands,
    reads_old_self,
    syntax_tree,
    terms_of,
    variables_in,
    within,
)
