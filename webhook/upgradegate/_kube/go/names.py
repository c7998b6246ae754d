"""Kubernetes' rules for names and labels. Each function returns the server's complaints."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

# `re` has a cache too, but looking into it takes longer than matching a name.
_compiled = cache(re.compile)


class _Shape(NamedTuple):
    description: str
    pattern: str
    examples: tuple[str, ...]

    def problems(self, text: str) -> list[str]:
        return [] if _compiled(self.pattern).fullmatch(text) else [self.complaint()]

    def complaint(self) -> str:
        examples = " or ".join(f"'{example}', " for example in self.examples)
        return f"{self.description} (e.g. {examples}regex used for validation is '{self.pattern}')"


_ENDS = "and must start and end with an alphanumeric character"
_LABEL = _Shape(
    "a lowercase RFC 1123 label must consist of lower case alphanumeric characters "
    f"or '-', {_ENDS}",
    "[a-z0-9]([-a-z0-9]*[a-z0-9])?",
    ("my-name", "123-abc"),
)
_SUBDOMAIN = _Shape(
    "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, "
    f"'-' or '.', {_ENDS}",
    rf"{_LABEL.pattern}(\.{_LABEL.pattern})*",
    ("example.com",),
)
_LABEL_1035 = _Shape(
    "a DNS-1035 label must consist of lower case alphanumeric characters or '-', "
    "start with an alphabetic character, and end with an alphanumeric character",
    "[a-z]([-a-z0-9]*[a-z0-9])?",
    ("my-name", "abc-123"),
)
_NAME_PART = _Shape(
    f"must consist of alphanumeric characters, '-', '_' or '.', {_ENDS}",
    "([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]",
    ("MyName", "my.name", "123-abc"),
)
_LABEL_VALUE = _Shape(
    "a valid label must be an empty string or consist of alphanumeric characters, "
    f"'-', '_' or '.', {_ENDS}",
    f"({_NAME_PART.pattern})?",
    ("MyValue", "my_value", "12345"),
)
_CONFIG_KEY = _Shape(
    "a valid config key must consist of alphanumeric characters, '-', '_' or '.'",
    "[-._a-zA-Z0-9]+",
    ("key.name", "KEY_NAME", "key-name"),
)


def _too_long(text: str, limit: int) -> list[str]:
    return [f"must be no more than {limit} characters"] if len(text.encode()) > limit else []


def dns1123_label(text: str) -> list[str]:
    if "." in text and not _SUBDOMAIN.problems(text):
        return [*_too_long(text, 63), "must not contain dots"]
    return _too_long(text, 63) + _LABEL.problems(text)


def dns1123_subdomain(text: str) -> list[str]:
    return _too_long(text, 253) + _SUBDOMAIN.problems(text)


def dns1035_label(text: str) -> list[str]:
    return _too_long(text, 63) + _LABEL_1035.problems(text)


def kind_name(text: str) -> list[str]:
    problems = ",".join(dns1035_label(text.lower()))
    return [f"may have mixed case, but should otherwise match: {problems}"] if problems else []


def label_value(text: str) -> list[str]:
    return _too_long(text, 63) + _LABEL_VALUE.problems(text)


def config_key(text: str) -> list[str]:
    if text in (".", ".."):
        return [f"must not be '{text}'"]
    climbs = ["must not start with '..'"] if text.startswith("..") else []
    return _too_long(text, 253) + _CONFIG_KEY.problems(text) + climbs


def qualified_name(text: str) -> list[str]:
    prefix, slash, name = text.rpartition("/")
    if "/" in prefix:
        return [
            f"a qualified name {_NAME_PART.complaint()} with an optional DNS subdomain prefix "
            "and '/' (e.g. 'example.com/MyName')"
        ]
    empty = ["must be non-empty"]
    of_prefix = (dns1123_subdomain(prefix) if prefix else empty) if slash else []
    of_name = (_too_long(name, 63) if name else empty) + _NAME_PART.problems(name)
    return [
        *(f"prefix part {problem}" for problem in of_prefix),
        *(f"name part {problem}" for problem in of_name),
    ]


def in_newer_words(problem: str) -> str:
    """A complaint of `label_value` or `qualified_name`, as later releases reworded it."""
    problem = re.sub(r"(no more than \d+) characters", r"\1 bytes", problem)
    return problem.replace("a qualified name ", "a valid label key ")


def name_or_prefix(check: Callable[[str], list[str]], text: str, is_prefix: bool) -> list[str]:
    """Check a name. In the start of one, as in `generateName`, a final dash is no fault."""
    if is_prefix and len(text) > 1 and text.endswith("-"):
        # The server drops one byte more than the dash.
        text = text.encode()[:-2].decode(errors="replace") + "a"
    return check(text)
