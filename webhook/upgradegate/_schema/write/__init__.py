"""kube-apiserver's write path for custom resources, a module a stage; `resource` orders them.

Known differences from a server:

- A create gets no `uid`, `resourceVersion`, timestamps or `managedFields`, and a generated name
  ends in `xxxxx`.
- `resourceVersion` is ignored, where a server refuses a stale one, or any on a create.
- An update keeps the stored `uid`, `deletionTimestamp` and `deletionGracePeriodSeconds`, where a
  server refuses a change. It takes a missing name from the old object.
- The `email` and `ipv6` formats always follow 1.34. Before 1.32 a server refuses `a@[1.2.3.4]` and
  takes `00001::`.
- A whole `minimum`, `maximum` or `multipleOf` past 2**53 is kept exactly. A server rounds it to a
  float. `lint` warns where that overflows.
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
from upgradegate._schema.write.metadata import (
    BUILT_IN_FINALIZERS,
    LAST_APPLIED,
    MAX_ANNOTATION_BYTES,
    METADATA,
    MalformedMetadata,
    NameCheck,
    check_metadata,
    decode_metadata,
    path_segment_problems,
    subdomain_problems,
)
from upgradegate._schema.write.openapi import check_openapi
from upgradegate._schema.write.openapi.formats import Formats, format_names, is_known_format
from upgradegate._schema.write.openapi.leaf_keywords import type_name
from upgradegate._schema.write.overlay import check_overlay
from upgradegate._schema.write.prepare import GENERATED_SUFFIX, SET_BY_THE_SERVER
from upgradegate._schema.write.pruning import prune
from upgradegate._schema.write.ratchet import ABSENT, old_field, old_items
from upgradegate._schema.write.resource import (
    MAX_REQUEST_BYTES,
    RULES_NOT_CHECKED,
    FieldValidation,
    WritePath,
    WriteResult,
    refusal_by_size,
    run_rules,
)
from upgradegate._schema.write.rules.check import check_rules
from upgradegate._schema.write.rules.typed import converter
from upgradegate._schema.write.unknown import (
    IsUnknown,
    UnknownText,
    is_about_unknown,
    marked,
    unknown_places,
)
