"""The named formats of the rules. Each takes a value and returns the server's complaints."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Final

from upgradegate._kube.go import names
from upgradegate._kube.go.addresses import parse_address, parse_prefix
from upgradegate._schema.built_in.changes import bytes_of, thousandths
from upgradegate._schema.built_in.places import UNKNOWN
from upgradegate._schema.built_in.schedules import schedule_problems, time_zone_problems
from upgradegate._schema.metadata import path_segment_problems

_Format = Callable[[Any], list[str]]


def _unless(holds: object, complaint: str) -> list[str]:
    return [] if holds else [complaint]


def _matching(pattern: str, description: str) -> _Format:
    complaint = f"{description} (regex used for validation is '{pattern}')"
    return lambda text: _unless(re.fullmatch(pattern, text), complaint)


def _port_number(number: int) -> list[str]:
    return _unless(1 <= number <= 65535, "must be between 1 and 65535, inclusive")


def _port_name(name: str) -> list[str]:
    return [
        *_unless(len(name) <= 15, "must be no more than 15 characters"),
        *_unless(
            re.fullmatch("[-a-z0-9]+", name),
            "must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)",
        ),
        *_unless(re.search("[a-z]", name), "must contain at least one letter (a-z)"),
        *_unless("--" not in name, "must not contain consecutive hyphens"),
        *_unless(name == name.strip("-"), "must not begin or end with a hyphen"),
    ]


def _count_or_percent(value: int | str) -> list[str]:
    if isinstance(value, int):
        return _unless(value >= 0, "must be greater than or equal to 0")
    complaint = "a valid percent string must be a numeric string followed by an ending '%'"
    return _unless(re.fullmatch("[0-9]+%", value), complaint)


def _share(value: int | str) -> list[str]:
    is_over = re.fullmatch("0*([2-9][0-9]{2}|1(?!00%)[0-9]{2}|[1-9][0-9]{3,17})%", str(value))
    return _count_or_percent(value) or _unless(not is_over, "must not be greater than 100%")


def _no_backsteps(path: str) -> list[str]:
    return _unless(".." not in path.split("/"), "must not contain '..'")


def _relative_path(path: str) -> list[str]:
    return _unless(not path.startswith("/"), "must be a relative path") + _no_backsteps(path)


def _file_path(path: str) -> list[str]:
    return _relative_path(path) or _unless(not path.startswith(".."), "must not start with '..'")


def _address(parse: Callable[[str], object], complaint: str) -> _Format:
    def problems(text: str) -> list[str]:
        # The server still takes leading zeros in the fields that always did.
        with suppress(ValueError):
            parse(re.sub(r"(?<![0-9a-fA-F])0+(?=[0-9a-fA-F])", "", text))
            return _unless("%" not in text, complaint)
        return [complaint]

    return problems


_ip = _address(parse_address, "must be a valid IP address, (e.g. 10.9.8.7 or 2001:db8::ffff)")
_cidr = _address(parse_prefix, "must be a valid CIDR value, (e.g. 10.9.8.0/24 or 2001:db8::/64)")


def _host(name: str) -> list[str]:
    if "*" not in name:
        return names.dns1123_subdomain(name)
    return _unless(
        name.startswith("*.") and not names.dns1123_subdomain(name[2:]),
        "a wildcard DNS-1123 subdomain must start with '*.', followed by a valid DNS subdomain",
    )


def _endpoint_ip(text: str) -> list[str]:
    is_special = re.match(r"127\.|169\.254\.|0\.0\.0\.0$|::1?$", text)
    complaint = "may not be unspecified, or in the loopback or link-local range"
    return _ip(text) or _unless(not is_special, complaint)


def _clean_path(path: str) -> list[str]:
    inside = (each for each in ("//", "/./", "/../", "%2f", "%2F") if each in path)
    return [
        *(f"must not contain '{each}'" for each in inside),
        *(f"cannot end with '{each}'" for each in ("/..", "/.") if path.endswith(each)),
    ]


def _subscripted_field(path: str) -> list[str]:
    if not (match := re.fullmatch(r"metadata\.(labels|annotations)\['(.*)'\]", path)):
        return [f"error converting fieldPath: field label not supported: {path}"]
    return names.qualified_name(match[2] if match[1] == "labels" else match[2].lower())


def _resource(standard: str, complaint: str) -> _Format:
    return lambda name: (
        names.qualified_name(name)
        if "/" in name
        else _unless(re.fullmatch(standard, name), complaint)
    )


def _json(text: str) -> list[str]:
    import json

    with suppress(ValueError, RecursionError):
        if isinstance(json.loads(text), dict | None):
            return []
    return ["must be a JSON object"]


def _small(content: Callable[[Any], bytes]) -> _Format:
    def problems(data: dict[str, Any]) -> list[str]:
        size = sum(len(content(each)) for each in data.values() if each is not UNKNOWN)
        return _unless(size <= 2**20, f"may not be more than {2**20} bytes")

    return problems


FORMATS: Final[dict[str, _Format]] = {
    "amount": lambda value: _unless(thousandths(value) >= 0, "must be greater than or equal to 0"),
    "annotationKey": lambda key: names.qualified_name(key.lower()),
    "base64Json": lambda value: _json(bytes_of(value).decode(errors="replace")),
    "cidr": _cidr,
    "cleanPath": _clean_path,
    "containerResource": _resource(
        "cpu|memory|ephemeral-storage|hugepages-.*", "must be a standard resource for containers"
    ),
    "endpointIp": _endpoint_ip,
    "json": _json,
    "nothing": lambda value: _unless(re.fullmatch("0+%?", str(value)), "must be 0"),
    "positiveAmount": lambda value: _unless(thousandths(value) > 0, "must be greater than zero"),
    "quotaResource": _resource(
        r"(requests\.|limits\.)?(cpu|memory|ephemeral-storage)|(requests\.)?hugepages-.*"
        r"|requests\.storage|pods|resourcequotas|replicationcontrollers|secrets|configmaps"
        r"|persistentvolumeclaims|services(\.nodeports|\.loadbalancers)?",
        "must be a standard resource for quota",
    ),
    "smallBytes": _small(bytes_of),
    "smallTexts": _small(lambda text: text.encode(errors="replace")),
    "subscriptedField": _subscripted_field,
    "sysctl": _matching(
        r"([a-z0-9]([-_a-z0-9]*[a-z0-9])?[\./])*[a-z0-9]([-_a-z0-9]*[a-z0-9])?",
        "must be a sysctl's name",
    ),
    "wholeAmount": lambda value: _unless(not thousandths(value) % 1000 > 0, "must be an integer"),
    "wholeResource": lambda name: _unless(
        name.startswith("hugepages-") or ("/" in name and "kubernetes.io/" not in name),
        "must be a resource that cannot be overcommitted",
    ),
    "configKey": names.config_key,
    "countOrPercent": _count_or_percent,
    "dns1035Label": names.dns1035_label,
    "dnsLabel": names.dns1123_label,
    "dnsSubdomain": names.dns1123_subdomain,
    "dnsSubdomainOrPrefix": lambda name: names.name_or_prefix(names.dns1123_subdomain, name, True),
    "envName": lambda name: _unless(
        re.fullmatch("[ -<>-~]+", name),
        "a valid environment variable name must consist only of printable ASCII characters other "
        "than '='",
    ),
    "filePath": _file_path,
    "headerName": _matching(
        "[-A-Za-z0-9]+", "a valid HTTP header must consist of alphanumeric characters or '-'"
    ),
    "host": _host,
    "ip": _ip,
    "labelValue": names.label_value,
    "noBacksteps": _no_backsteps,
    "paddedCidr": lambda text: _cidr(text.strip()),
    "pathSegment": lambda name: list(path_segment_problems(name, False)),
    "plainEnvName": _matching(
        "[-._a-zA-Z][-._a-zA-Z0-9]*",
        "a valid environment variable name must consist of alphabetic characters, digits, '_', "
        "'-', or '.', and must not start with a digit",
    ),
    "port": lambda port: _port_name(port) if isinstance(port, str) else _port_number(port),
    "portName": _port_name,
    "qualifiedName": names.qualified_name,
    "relativePath": _relative_path,
    "rootedName": lambda name: names.dns1123_subdomain(name.removesuffix(".")),
    "schedule": schedule_problems,
    "share": _share,
    "timeZone": time_zone_problems,
}
