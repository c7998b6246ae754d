"""The Common Expression Language, as Kubernetes configures it."""

from upgradegate._kube.cel.calls import HostFunction
from upgradegate._kube.cel.errors import CompileError, CostLimitError, EvaluationError
from upgradegate._kube.cel.features import GATE_FEATURES, LIBRARIES, CelFeature, CelFeatures
from upgradegate._kube.cel.lexer import Token, tokenize
from upgradegate._kube.cel.nodes import (
    Call,
    Comprehension,
    Ident,
    ListLiteral,
    Literal,
    Node,
    Select,
    UInt,
    children,
    qualified_name,
)
from upgradegate._kube.cel.parser import RESERVED_WORDS, parse
from upgradegate._kube.cel.patterns import PatternError, compile_pattern
from upgradegate._kube.cel.program import Program
from upgradegate._kube.cel.values import (
    NONE,
    Duration,
    Optional,
    PartialObject,
    Timestamp,
    UnorderedList,
    Unreadable,
    equals,
    type_name,
)
