"""The results of `doctor`'s checks."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from upgradegate._gates import LookupFailed
from upgradegate._kube.client import ApiError

REINSTALL = "run `helm upgrade` with your values, which restores what the chart made"


class Level(StrEnum):
    OK = "ok"
    SKIPPED = "skipped"
    # It works, but less well than it could.
    WARNING = "warning"
    PROBLEM = "problem"


@dataclass(frozen=True)
class Observation:
    level: Level
    text: str
    fix: str = ""


def ok(text: str) -> Observation:
    return Observation(Level.OK, text)


def problem(text: str, fix: str) -> Observation:
    return Observation(Level.PROBLEM, text, fix)


def attempt(subject: str, check: Iterator[Observation]) -> Iterator[Observation]:
    """Run a check. One that cannot finish is a problem, and does not stop the others."""
    try:
        yield from check
    except (ApiError, LookupFailed) as error:
        yield problem(
            f"cannot check {subject}: {error}", "run doctor again, as a cluster administrator"
        )
