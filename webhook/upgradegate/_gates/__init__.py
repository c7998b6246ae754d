"""Gates, the state of a rollout, and the one table that decides a write."""

from upgradegate._gates.advice import Advice
from upgradegate._gates.authorship import authors_of
from upgradegate._gates.bulk_lookup import BulkLookup
from upgradegate._gates.compiling import runs_in_apiserver
from upgradegate._gates.config.loading import (
    RULE_KINDS,
    Config,
    load_config,
    read_config,
    read_documents,
    read_included,
)
from upgradegate._gates.config.overlay import Overlay, read_overlay
from upgradegate._gates.config.settings import CertificateSettings, Exempt, ServerSettings, Settings
from upgradegate._gates.coverage import (
    OPT_IN_LABEL,
    OPT_IN_VALUE,
    OPT_OUT_VALUE,
    covered_objects,
    in_any_version,
    is_covered,
    opts_out,
)
from upgradegate._gates.decision import (
    Decision,
    decide,
    decide_alone,
    holding_groups,
    obstacle_to_holding,
    with_waits,
)
from upgradegate._gates.definition import (
    Collection,
    Condition,
    Expression,
    FailurePolicy,
    GateDefinition,
    HigherPatch,
    Labels,
    Operation,
    Resource,
    Text,
    expressions_in,
    place_text,
)
from upgradegate._gates.emergency import emergency_of
from upgradegate._gates.freezes import (
    FREEZE_KIND,
    FREEZES,
    cluster_wide_namespace,
    freeze_name,
    gates_named_by,
    opening_of,
    read_freeze,
    span_until,
)
from upgradegate._gates.functions import FunctionDefinition, FunctionsDefinition
from upgradegate._gates.gate import Action, Gate, LeaseSettings, NamespaceSettings
from upgradegate._gates.group import Group, OnFailure, Predecessor, awaited_groups
from upgradegate._gates.hold import HOLD_ANNOTATION, hold_of, lifted, noted_hold, without_hold
from upgradegate._gates.holding import held_or_released, is_as_held
from upgradegate._gates.lookup import NAMESPACE, Lookup, LookupFailed, Query, Reader
from upgradegate._gates.messages import MOST_HOLDERS
from upgradegate._gates.mutation import record_after, restores_override
from upgradegate._gates.natives import NATIVES
from upgradegate._gates.natives.olm import items_at, same_content
from upgradegate._gates.natives.pod_templates import canonical
from upgradegate._gates.outlook import ClaimsSeenOnce, GatedObject, Snapshot, look_at
from upgradegate._gates.packed import Packed, pack
from upgradegate._gates.permissions import (
    permissions_of,
    permissions_to_read,
    permissions_to_release,
)
from upgradegate._gates.record import RECORD_ANNOTATION, Record, annotation_for
from upgradegate._gates.replica_sets import as_allowed, needed_change
from upgradegate._gates.restarts import RestartMarkers
from upgradegate._gates.state import Rollout, Write, WriteScope
from upgradegate._gates.surveying import survey
from upgradegate._gates.table import Answer, Change, State
from upgradegate._gates.target import (
    OVERRIDE_ANNOTATION,
    OVERRIDE_VERB,
    fresh_override,
    override_of,
    stored_target,
)
from upgradegate._gates.waiting.claims import Claim, ClaimStore, PrivateClaims, Revision
from upgradegate._gates.waiting.freeze import frozen
from upgradegate._gates.waiting.lock import take_lock
from upgradegate._gates.waiting.members import Members, counts_as_member, observe
from upgradegate._gates.waiting.places import no_place, place_holders
from upgradegate._gates.waiting.roster import (
    READ_LIVE,
    ROSTER_ANNOTATION,
    Roster,
    Soak,
    encoded,
    key_of,
    known_until,
    read_roster,
    roster_in,
    roster_query,
)
from upgradegate._gates.waiting.soak import end_of, is_unseen, started_at
from upgradegate._gates.waiting.start import Start
from upgradegate._gates.waiting.wait import Holder, Member, Wait, unchecked
