"""Kubernetes' semantic version library. The `semver` package words its errors differently."""

import re

from upgradegate._kube.cel.cost import scan_first
from upgradegate._kube.cel.errors import EvaluationError
from upgradegate._kube.cel.library.registry import Library, declare_comparisons, succeeds
from upgradegate._kube.cel.values import UINT_MAX, Ordered
from upgradegate._kube.go.numbers import wrapped
from upgradegate._kube.go.text import quote

LIBRARY = Library()

_IDENTIFIER = "[-0-9A-Za-z]+"


class Semver(Ordered):
    type_name = "kubernetes.Semver"

    def __init__(self, numbers: tuple[int, ...], prerelease: tuple[int | str, ...]) -> None:
        self.numbers = numbers
        self.prerelease = prerelease
        # A release follows its prereleases, and among those words follow numbers.
        parts = tuple((isinstance(part, str), part) for part in prerelease)
        self.key = numbers, not prerelease, parts


@LIBRARY.function("semver", str, cost=scan_first)
@LIBRARY.function("semver", str, bool, cost=scan_first)
def parse_semver(text: str, normalize: bool = False) -> Semver:
    if normalize:
        text = _normalized(text)
    if not text:
        raise EvaluationError("Version string empty")
    if text.count(".") < 2:
        raise EvaluationError("No Major.Minor.Patch elements found")
    major, minor, rest = text.split(".", 2)
    rest, plus, build = rest.partition("+")
    patch, dash, prerelease = rest.partition("-")
    numbers = (_number(major, "major"), _number(minor, "minor"), _number(patch, "patch"))
    version = Semver(numbers, tuple(map(_prerelease_part, prerelease.split(".") if dash else ())))
    for part in build.split(".") if plus else ():
        _require_identifier(part, "build meta data")
    return version


def _normalized(text: str) -> str:
    """Return a version without a `v` or leading zeros, and with three numbers."""
    parts = [_without_leading_zeros(part) for part in text.removeprefix("v").split(".", 2)]
    if len(parts) < 3 and re.search("[-+]", parts[-1]):
        raise EvaluationError("short version cannot contain PreRelease/Build meta data")
    return ".".join([*parts, "0", "0"][:3])


def _without_leading_zeros(part: str) -> str:
    if len(part.encode()) < 2:
        return part
    rest = part.lstrip("0")
    return rest if re.match("[0-9]", rest) else f"0{rest}"


def _number(text: str, name: str) -> int:
    if not re.fullmatch("[0-9]*", text):
        raise EvaluationError(f"Invalid character(s) found in {name} number {quote(text)}")
    return _unsigned(text, f"{name.title()} number")


def _unsigned(digits: str, subject: str) -> int:
    if len(digits) > 1 and digits.startswith("0"):
        raise EvaluationError(f"{subject} must not contain leading zeroes {quote(digits)}")
    if not digits or int(digits[:21]) > UINT_MAX:
        problem = "value out of range" if digits else "invalid syntax"
        raise EvaluationError(f"strconv.ParseUint: parsing {quote(digits)}: {problem}")
    return int(digits)


def _prerelease_part(text: str) -> int | str:
    _require_identifier(text, "prerelease")
    return _unsigned(text, "Numeric PreRelease version") if text.isdigit() else text


def _require_identifier(text: str, subject: str) -> None:
    if not text:
        raise EvaluationError(f"{subject.capitalize()} is empty")
    if not re.fullmatch(_IDENTIFIER, text):
        raise EvaluationError(f"Invalid character(s) found in {subject} {quote(text)}")


LIBRARY.method("major", Semver)(lambda version: wrapped(version.numbers[0]))
LIBRARY.method("minor", Semver)(lambda version: wrapped(version.numbers[1]))
LIBRARY.method("patch", Semver)(lambda version: wrapped(version.numbers[2]))
declare_comparisons(LIBRARY, Semver)
LIBRARY.function("isSemver", str, cost=scan_first)(succeeds(parse_semver))
LIBRARY.function("isSemver", str, bool, cost=scan_first)(succeeds(parse_semver))
