"""kube-apiserver's write path for custom resources, a module a stage; `resource` orders them."""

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
