"""The Common Expression Language, as Kubernetes configures it.

The engine is our own because the server's answers need values typed by a schema, unordered equality
of lists, its cost model and its wording, which the Python libraries lack.

Known differences from a server:

- Protobuf literals and wrapper types, such as `google.protobuf.Duration{seconds: 1}`, do not
  compile.
- `optional.ofNonZeroValue` of an empty list from the object has no value. On a server it has one.
- Operands never change. Before 1.37, a server's `+` changes a set list on its left, and `add` and
  `sub` change a quantity that does not fit 64 bits.
- Brackets may nest 249 deep. A server's limit is lower if operators stand inside them.
- These exceed the cost limit, whatever a server charges: a `replace` or a list past 30 million
  characters or items, a quantity past 10,000 digits, and comparing, flattening or printing a value
  that unfolds to over 2 million parts.
- Run-time cost is one unit lower after an absorbed error, and one higher for each 1,000 items of
  joined lists. `sort`, `sortBy` and `distinct` on strings cost 5% less.
- With `optionalOldSelf`, the error for an old value of the wrong type has another prefix.

Every release is answered as 1.34.3 where these servers differ from it:

- 1.30 calls the type `optional_type` by the name `optional`.
- Before 1.32, a server takes five digits in a part of an IPv6 address, and words some IPv6 errors
  differently.
- Before 1.33, it prints `%e` with narrow spaces around the multiplication sign, words one format
  error differently, and compiles an escaped lone surrogate.
- Before 1.34, it allows more brackets in the host of a URL or `uri`.
- Built with Go 1.26, as 1.36 is, it refuses text before a bracket in such a host, and a second
  colon in an HTTP host.
- From 1.37, it lets a variable named `net` or `google` hide a type name such as `net.IP`.
"""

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
