"""The `Config` document. Each field is a key of the file, written there in camelCase."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated

from upgradegate._gates.definition import BlockedAfterSeconds, FailurePolicy
from upgradegate._gates.gate import Action, LeaseSettings, NamespaceSettings
from upgradegate._gates.restarts import RestartMarkers
from upgradegate._kube.files.records import Between

_YEAR = 365 * 24 * 3600


class Preflight(StrEnum):
    """Whether a request that only tries an upgrade out is admitted, or gated like a real one."""

    ALLOW = "Allow"
    GATE = "Gate"


@dataclass(frozen=True)
class GateSettings:
    """Changes to one gate. What is left out stays as the gate's own file has it."""

    action: Action = Action.DENY
    failure_policy: FailurePolicy | None = None
    blocked_after_seconds: BlockedAfterSeconds | None = None


@dataclass(frozen=True)
class OverrideSettings:
    # The apiserver checks the permission, so the server needs this only to say so in denials.
    require_permission: bool = False


@dataclass(frozen=True)
class Exempt:
    """Writers whom no gate judges. Overlays still apply to them."""

    users: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()

    def includes(self, user: str, groups: Iterable[object]) -> bool:
        return user in self.users or any(group in self.groups for group in groups)


@dataclass(frozen=True)
class ServerSettings:
    # How long to go on serving after SIGTERM, while the cluster stops routing here.
    shutdown_delay_seconds: Annotated[float, Between(0, 300)] = 5.0
    # The apiserver keeps an idle connection for 90 s, and does not retry a call that it loses.
    idle_timeout_seconds: Annotated[int, Between(1, 3600)] = 120
    # For a handshake, or for one request and its answer. No webhook timeout is longer.
    request_timeout_seconds: Annotated[float, Between(0.1, 300)] = 30.0
    # Relative to the config file. With it, a review must come with a client certificate.
    client_ca_file: str | None = None
    client_names: tuple[str, ...] = ()


@dataclass(frozen=True)
class CertificateSettings:
    """Where `reconcile` keeps a self-managed certificate, and for how long each part lives."""

    namespace: str
    secret: str
    hosts: tuple[str, ...]
    webhook_configurations: tuple[str, ...]
    lifetime_seconds: Annotated[int, Between(3, 100 * _YEAR)] = _YEAR
    ca_lifetime_seconds: Annotated[int, Between(3, 100 * _YEAR)] = 10 * _YEAR
    # The time for a change to reach every apiserver, and every replica's files.
    overlap_seconds: Annotated[int, Between(1, _YEAR)] = 3600


@dataclass(frozen=True)
class Settings:
    # Files or folders of gates and overlays, relative to the config file.
    include: tuple[str, ...] = ()
    gates: dict[str, GateSettings] = field(default_factory=dict)
    namespaces: dict[str, NamespaceSettings] = field(default_factory=dict)
    overrides: OverrideSettings = OverrideSettings()
    exempt: Exempt = Exempt()
    restart_markers: RestartMarkers = field(default_factory=RestartMarkers)
    preflight: Preflight = Preflight.GATE
    # For all the lookups of one request. Keep it below the webhook's own timeout.
    lookup_timeout_seconds: Annotated[float, Between(0.01, 29)] = 3.0
    # It has no effect, but stored configs hold it.
    warn_if_ungated: bool = False
    record_events: bool = True
    # The pause between `reconcile`'s surveys of the rollouts, for its gauges. None means no survey.
    survey_seconds: Annotated[float, Between(0.1, 86400)] | None = None
    # Whether `reconcile` has Flux and Argo CD try again after a refusal made them give up.
    resume_deployers: bool = True
    # Gates whose held objects `reconcile` releases, though no group holds them any more.
    drain_holds: tuple[str, ...] = ()
    server: ServerSettings = ServerSettings()
    # None means the namespace of the server's pod, or of its kubeconfig's context.
    leases: LeaseSettings | None = None
    certificates: CertificateSettings | None = None
