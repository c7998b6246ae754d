"""kube-apiserver's write path for custom resources, a module a stage; `resource` orders them.

Known differences from a server:

- A create gets no `uid`, `resourceVersion`, timestamps or `managedFields`, and a generated name
  ends in `xxxxx`.
- An update takes a missing name from the old object, and needs no `resourceVersion`. That and `uid`
  are compared only if the old object has them.
- The `email` and `ipv6` formats always follow 1.34. Before 1.32 a server refuses `a@[1.2.3.4]` and
  takes `00001::`.
- Against an integer, a bound of 2**63 or more overflows in a way that depends on the server's
  processor. The answer is that of the one that refuses: amd64, or for a `minimum` arm64.
- An object with a top-level list called `items` fails with `is not a list`. A server's client gets
  that error too, but the object is stored.
- `validate` reports unknown fields with the errors that would follow, where a strict server stops.
  It shows "some validation rules were not checked" as a warning.
- Errors come in document order, and name the first malformed embedded resource. A server chooses at
  random. On an update, it may explain a failed `oneOf` by another alternative.
- Errors about owner references print values, where a server before 1.34 prints memory addresses.
"""

from upgradegate._schema.write.defaulting import apply_defaults
from upgradegate._schema.write.embedded import check_embedded, decode_embedded
from upgradegate._schema.write.list_types import check_list_types
from upgradegate._schema.write.openapi import check_openapi
from upgradegate._schema.write.openapi.formats import Formats, format_names, is_known_format
from upgradegate._schema.write.openapi.leaf_keywords import type_name
from upgradegate._schema.write.overlay import check_overlay
from upgradegate._schema.write.pruning import prune
from upgradegate._schema.write.ratchet import ABSENT, old_field, old_items
from upgradegate._schema.write.resource import WritePath, run_rules
from upgradegate._schema.write.rules.check import check_rules
from upgradegate._schema.write.rules.typed import converter
