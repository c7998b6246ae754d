"""The rules of each Go struct: those in `schemas/built-in`, and what its OpenAPI enforces.

A run meets few of the structs, so a file is cut at its top-level keys, and only the sections that
are met are parsed. An expression is compiled when it is first run.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from upgradegate._kube.bundled import bundled_folder
from upgradegate._kube.files import read_text
from upgradegate._kube.objects import JsonObject
from upgradegate._kube.releases import Feature, KubeVersion
from upgradegate._schema.built_in.table import enforced_in

# The keys that say what a rule checks. `schemas/built-in/README.md` describes them.
CHECKS = (
    *("required", "forbidden", "format", "range", "values", "unique", "atMostOne", "atLeastOne"),
    *("immutable", "rule", "unchecked"),
)


class Rule(NamedTuple):
    """One check of one field. `steps` lead there from the struct, and `data` is as written."""

    struct: str
    check: str
    steps: tuple[str, ...]
    data: JsonObject
    needs: str
    """The field without which the rule has nothing to check, if there is one."""

    @property
    def only(self) -> str:
        """`create`, `update`, or "" for a rule of both."""
        return "update" if self.check == "immutable" else str(self.data.get("only", ""))

    def among(self, written: Iterable[str]) -> list[str]:
        """The written fields that `atMostOne` or `atLeastOne` counts."""
        names = self.data[self.check].split()
        return [name for name in written if (name in names) is not (names[0] == "all")]

    def __str__(self) -> str:
        return f"{self.struct} {'.'.join(self.steps)} {self.check}"


@cache
def rules_of(struct: str, release: KubeVersion) -> list[Rule]:
    written = [each for each in written_rules(struct) if _is_in(each.data, release)]
    return [*written, *_rules(struct, enforced_in(struct, release))]


@cache
def written_rules(struct: str) -> list[Rule]:
    return [rule for text in sections().get(struct, ()) for rule in _rules(struct, _parsed(text))]


@cache
def sections() -> dict[str, list[str]]:
    """The text of each struct's lists of rules. One key may name several structs."""
    found = defaultdict(list)
    for path in sorted(bundled_folder("built-in").glob("*.yaml")):
        _, *pieces = re.split(r"\n(\w.*):(?=\n)", path.read_text(encoding="utf-8"))
        for structs, text in zip(pieces[::2], pieces[1::2], strict=True):
            for struct in structs.split():
                found[struct].append(text)
    return dict(found)


@cache
def _parsed(text: str) -> Any:
    return read_text(text, "")[0].data


def _is_in(data: JsonObject, release: KubeVersion) -> bool:
    since, before = data.get("since"), data.get("before")
    has_begun = not since or release.has(Feature[since])
    return has_begun and not (before and release.has(Feature[before]))


def _rules(struct: str, entries: list[JsonObject]) -> Iterator[Rule]:
    for data in entries:
        for field in data.get("field", "").split() or [""]:
            steps = tuple(re.findall(r"\[[^\]]*\]|\{\}|\w+", field))
            for check in filter(data.__contains__, CHECKS):
                is_always = check in ("required", "immutable", "unchecked") or "always" in data
                yield Rule(struct, check, steps, data, "" if is_always or not steps else steps[0])
