"""What kube-apiserver checks when a CRD is created."""

from upgradegate._schema.install.crd_errors import ExplainedError
from upgradegate._schema.install.usability import require_usable, require_usable_schema
