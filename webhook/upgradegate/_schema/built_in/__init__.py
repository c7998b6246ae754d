"""The kinds that kube-apiserver serves with no CRD: their types, and their rules."""

from upgradegate._schema.built_in.schemas import kinds_in, schema_of
from upgradegate._schema.built_in.table import BuiltInKind, KindName, find_kind, releases_by_kind
from upgradegate._schema.built_in.unserved import is_known_kind
from upgradegate._schema.built_in.write import Written, check_write
