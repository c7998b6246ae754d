"""What the commands that read manifests share."""

from upgradegate._commands.manifests.document_findings import (
    finding_at,
    is_secret,
    judged,
    repeated_keys,
    server_findings,
    skipped,
    unknown_field,
    warning_at,
)
from upgradegate._commands.manifests.identity import Identity, identify
from upgradegate._commands.manifests.inputs import Input, find_inputs, read_ahead
