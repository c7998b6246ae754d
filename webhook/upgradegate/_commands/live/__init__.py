"""What the commands that ask a cluster share."""

from upgradegate._commands.live.connecting import namespace_option, print_error, reach_cluster, warn
from upgradegate._commands.live.discovery import (
    gaps_in_coverage,
    served_as,
    served_resources,
    served_versions,
    uncovered_kinds,
)
from upgradegate._commands.live.enforcement import Enforcement, find_enforcement
from upgradegate._commands.live.installed import (
    OURS,
    VALIDATING,
    Service,
    are_open,
    config_of,
    deployments_of,
    how_to_open,
    installed_configs,
    opening_account,
    registered_gates,
    service_of,
    webhook_configurations,
)
from upgradegate._commands.live.kinds import GatedKind, NoSuchKind, kind_and_name, select_kinds
from upgradegate._commands.live.probing import ask_for_places, failed_call, send_probe
from upgradegate._commands.live.turns import with_told_turns
from upgradegate._commands.live.waiting import Waiter, wait_option
