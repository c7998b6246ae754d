"""The loops of `reconcile`, which do what an admission call cannot."""

from upgradegate._server.reconcile.backfill import Backfill
from upgradegate._server.reconcile.certificates import (
    CONFIGURATIONS,
    keep_certificates,
    watch_for_new_entries,
)
from upgradegate._server.reconcile.deployers import DEPLOYERS
from upgradegate._server.reconcile.gauges import RolloutGauges
from upgradegate._server.reconcile.groups import GroupKeeper
from upgradegate._server.reconcile.resumer import Resumer
