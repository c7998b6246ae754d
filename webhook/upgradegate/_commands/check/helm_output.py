"""Helm prints its progress where it prints a release, so a pipe carries both."""

import re

from upgradegate._kube.files import Source

_START = re.compile(r'^(?:\{"name":.*"manifest":|---\r?\n# Source: )', re.MULTILINE)
_PART_OF_AN_OBJECT = re.compile(r"""\b(?:apiVersion|kind|manifest)["']?\s*:""")
_OF_A_REGISTRY = re.compile(r"^(?:Pulled|Digest): \S+\r?$", re.MULTILINE)


def without_progress(source: Source) -> Source:
    """Every other line keeps its number. Nothing that could be an object is dropped."""
    text = _OF_A_REGISTRY.sub("", source.text)
    start = _START.search(text)
    if start and not _PART_OF_AN_OBJECT.search(text, 0, start.start()):
        text = "\n" * text.count("\n", 0, start.start()) + text[start.start() :]
    return Source(source.name, text)
