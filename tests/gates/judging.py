"""Judging a write with the real policy and no cluster."""

from functools import cache

from tests.gates.situations.model import merged
from upgradegate._gates.config.loading import load_config
from upgradegate._server.admission.offline import ObjectsLookup, write_request
from upgradegate._server.admission.policy import Policy

default_config = cache(lambda: load_config(None))


def update(stored, *patches, related=(), config=None, lookup=None):
    policy = Policy(config or default_config(), lookup or ObjectsLookup(related))
    return policy.validate(write_request(merged(stored, *patches), stored))


def create(new, *, related=(), config=None):
    return Policy(config or default_config(), ObjectsLookup(related)).validate(write_request(new))


def config_of(folder, text):
    path = folder / "config.yaml"
    path.write_text(text)
    return load_config(path)


def settings(folder, text):
    return config_of(folder, f"apiVersion: upgradegate/v1\nkind: Config\n{text}")


def cell(allowed, warnings):
    return "deny" if not allowed else "warn" if warnings else "allow"
