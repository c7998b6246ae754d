"""Keeping comparisons clear of the known differences of releases other than the default."""

import re

from upgradegate._kube.releases import KubeVersion

_BRACKET_IN_HOST = r"//[^/]*\["
# In an email's domain, with five digits in a part, or with IPv4 inside IPv6.
_ODD_ADDRESS = r"@\[|[0-9a-fA-F]{5}:|:[0-9a-fA-F]{5}|:[^' /]*:[^' /]*\."
_ODD_FORMAT = "\u00d7|unexpected end of string|runtime error: index"


def release_of(plane):
    return KubeVersion.parse(plane.version)


def parses_otherwise(plane, value):
    """Whether `value` holds text that this server reads in another way."""
    release, text = release_of(plane), repr(value)
    if release < KubeVersion.V1_32 and re.search(_ODD_ADDRESS, text):
        return True
    return release != KubeVersion.V1_34 and bool(re.search(_BRACKET_IN_HOST, text))


def comparable(text):
    """An error without the addresses of an owner's flags."""
    return re.sub(r"\(\*bool\)\((0x\w+|true|false)\)", "(*bool)(set)", text)


def is_formatted_otherwise(plane, error):
    """Whether an error shows `%e`, or is about a format string that ends too soon."""
    return release_of(plane) < KubeVersion.V1_33 and bool(re.search(_ODD_FORMAT, error))
