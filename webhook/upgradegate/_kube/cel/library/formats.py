"""Kubernetes' format library: named checks of a string."""

from collections.abc import Callable
from functools import partial

from upgradegate._kube.cel.cost import regex_cost
from upgradegate._kube.cel.features import CelFeature
from upgradegate._kube.cel.library.registry import Library
from upgradegate._kube.cel.values import NONE, Opaque, Optional
from upgradegate._kube.go import names, times
from upgradegate._kube.go.encodings import is_base64, is_uuid
from upgradegate._kube.go.urls import parse_request_uri

LIBRARY = Library()


class Format(Opaque):
    """A named check. The server charges it as a pattern of `pattern_length` characters."""

    type_name = "kubernetes.NamedFormat"

    def __init__(self, problems: Callable[[str], list[str]], pattern_length: int) -> None:
        self.key = self.problems = problems
        self.pattern_length = pattern_length


def _unless(test: Callable[[str], bool], problem: str) -> Callable[[str], list[str]]:
    return lambda text: [] if test(text) else [problem]


def _as_prefix(check: Callable[[str], list[str]]) -> Callable[[str], list[str]]:
    return partial(names.name_or_prefix, check, is_prefix=True)


def _uri_problems(text: str) -> list[str]:
    try:
        parse_request_uri(text)
    except ValueError as error:
        return [str(error)]
    return []


_FORMATS = {
    "dns1123Label": Format(names.dns1123_label, 30),
    "dns1123Subdomain": Format(names.dns1123_subdomain, 60),
    "dns1035Label": Format(names.dns1035_label, 30),
    "dns1123LabelPrefix": Format(_as_prefix(names.dns1123_label), 30),
    "dns1123SubdomainPrefix": Format(_as_prefix(names.dns1123_subdomain), 60),
    "dns1035LabelPrefix": Format(_as_prefix(names.dns1035_label), 30),
    "qualifiedName": Format(names.qualified_name, 60),
    "labelValue": Format(names.label_value, 40),
    "uri": Format(_uri_problems, 1103),
    "uuid": Format(_unless(is_uuid, "does not match the UUID format"), 70),
    "byte": Format(_unless(is_base64, "invalid base64"), 84),
    "date": Format(_unless(times.is_date, "invalid date"), 71),
    "datetime": Format(_unless(times.is_date_time, "invalid datetime"), 71),
}

for _name in _FORMATS:
    LIBRARY.function(f"format.{_name}")(partial(_FORMATS.get, _name))


@LIBRARY.function("format.named", str)
def _named(name: str) -> Optional:
    return Optional(_FORMATS[name]) if name in _FORMATS else NONE


def _cost(check: Format, text: str) -> int:
    return regex_cost(len(text), check.pattern_length)


@LIBRARY.method("validate", Format, str, cost=_cost, until=CelFeature.LABEL_KEY_WORDING)
def _validate(check: Format, text: str) -> Optional:
    problems = check.problems(text)
    return Optional(problems) if problems else NONE


@LIBRARY.method("validate", Format, str, cost=_cost)
def _validate_in_newer_words(check: Format, text: str) -> Optional:
    found = _validate(check, text)
    if found is NONE or check.problems not in (names.qualified_name, names.label_value):
        return found
    return Optional(list(map(names.in_newer_words, found.value)))
