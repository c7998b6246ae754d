"""Names that match nothing. A misspelt one switches a gate or a group off in silence."""

import re
import time
from collections.abc import Collection, Iterator
from functools import partial

from upgradegate._commands.doctor.observations import Level, Observation, ok, problem
from upgradegate._commands.live import served_as
from upgradegate._gates import (
    OPT_IN_LABEL,
    OPT_IN_VALUE,
    OPT_OUT_VALUE,
    Config,
    Exempt,
    Group,
    Member,
    covered_objects,
)
from upgradegate._kube.client import Client, resource_path
from upgradegate._kube.files import did_you_mean
from upgradegate._server.cluster import LiveLookup

_TIMEOUT_SECONDS = 60
_ACCOUNT = re.compile(r"system:serviceaccount:([^:]+):([^:]+)")
_ACCOUNTS_OF_A_NAMESPACE = re.compile(r"system:serviceaccounts:(.+)")


def check_names(client: Client, config: Config) -> Iterator[Observation]:
    listed = client.items(resource_path("", "v1", "namespaces"), {})
    existing = {each["metadata"]["name"] for each in listed}
    found = [*_absent_namespaces(config, existing), *_unknown_labels(client, config)]
    found += _absent_accounts(client, config.settings.exempt)
    for each in listed:
        name = each["metadata"]["name"]
        is_opted_in = name in config.settings.namespaces and config.settings.namespaces[name].opt_in
        if each["metadata"].get("labels", {}).get(OPT_IN_LABEL) == OPT_IN_VALUE and not is_opted_in:
            text = f"the label {OPT_IN_LABEL} on the namespace {name} gates nothing"
            found.append(problem(text, f"set the chart value namespaces.{name}.optIn=true"))
    for group in config.groups:
        if (group.labels or group.namespaces) and not _has_members(client, config, group):
            text = f"group {group.name} has no member, so it holds nothing back"
            fix = "compare its labels and namespaces with the objects', which must have opted in"
            found.append(Observation(Level.WARNING, text, fix))
    yield from found or [ok("each name in the config matches something")]


def _absent_namespaces(config: Config, existing: Collection[str]) -> Iterator[Observation]:
    named = [("the setting namespaces", name) for name in config.settings.namespaces]
    named += [(f"group {g.name}", name) for g in config.groups for name in g.namespaces]
    accounts = filter(None, map(_ACCOUNTS_OF_A_NAMESPACE.fullmatch, config.settings.exempt.groups))
    named += [("the setting exempt.groups", each[1]) for each in accounts]
    if leases := config.settings.leases:
        named.append(("the setting leases", leases.namespace))
    for place, name in named:
        if name not in existing:
            hint = did_you_mean(name, existing)
            yield problem(
                f"{place} names the namespace {name}, which does not exist"
                + (f"; {hint}" if hint else ""),
                "correct the chart's values, or create the namespace",
            )


def _absent_accounts(client: Client, exempt: Exempt) -> Iterator[Observation]:
    """Report exempt service accounts that do not exist. Other users cannot be looked up."""
    for user in (each for each in exempt.users if each.startswith("system:serviceaccount")):
        parts = _ACCOUNT.fullmatch(user)
        if not (parts and client.find(resource_path("", "v1", "serviceaccounts", *parts.groups()))):
            yield problem(
                f"the setting exempt.users names {user}, and there is no such service account",
                "write it as system:serviceaccount:NAMESPACE:NAME, or create the account",
            )


def _unknown_labels(client: Client, config: Config) -> Iterator[Observation]:
    selector = f"{OPT_IN_LABEL},{OPT_IN_LABEL} notin ({OPT_IN_VALUE},{OPT_OUT_VALUE})"
    for gate in (each for each in config.gates if each.definition.opt_in):
        for resource in gate.definition.resources:
            if not (served := served_as(client, resource)):
                continue
            path = resource_path(resource.group, served["version"], resource.plural)
            deadline = time.monotonic() + _TIMEOUT_SECONDS
            for each in client.stream(path, selector, deadline, metadata_only=True):
                value = each["metadata"]["labels"][OPT_IN_LABEL]
                yield problem(
                    f"{Member.of(gate, resource, each)} has the label {OPT_IN_LABEL}={value}, "
                    "which means nothing",
                    f"set it to {OPT_IN_VALUE} or {OPT_OUT_VALUE}",
                )


def _has_members(client: Client, config: Config, group: Group) -> bool:
    find = partial(LiveLookup(client).find, timeout=_TIMEOUT_SECONDS)
    return any(
        covered_objects(gate, resource, find, namespace, group.labels)
        for gate in (*config.gates, *config.disabled_gates)
        if gate.name in group.gates
        for resource in gate.definition.resources
        for namespace in group.namespaces or [""]
    )
