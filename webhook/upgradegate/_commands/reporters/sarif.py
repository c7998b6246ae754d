"""SARIF 2.1.0, for code scanning."""

import json
import os
import re
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from upgradegate._commands.findings import CheckResult, Finding
from upgradegate._commands.reporters.finding_text import full_message
from upgradegate._commands.reporters.json import array_items
from upgradegate._commands.reporters.totals import Run
from upgradegate._kube.files import START
from upgradegate._kube.objects import JsonObject

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


_MEANINGS = {
    "AmbiguousCRD": "Two different CRDs serve the object's version.",
    "AmbiguousOld": "Paths do not tell which old object, if any, this one replaces.",
    "BadCase": "A test case is written wrongly.",
    "BadRequest": "The server cannot decode the object.",
    "BuildFailed": "Kustomize, Flux or Helm cannot build these files.",
    "DataDropped": "The new CRD drops data that the old one kept.",
    "DeadEnumValue": "A value of an enum can never pass.",
    "DefaultChanged": "A field's default is added, changed or removed.",
    "Denied": "The webhook would deny this write.",
    "DroppedNull": "A create drops this null, but server-side apply refuses it.",
    "EndpointChanged": "A name, a scale path or the conversion of a CRD has changed.",
    "EscapableRule": "A transition rule can be escaped by removing a field and setting it again.",
    "FieldValueDuplicate": "A value that must be unique is repeated.",
    "FieldValueForbidden": "A field may not be set here.",
    "FieldValueInvalid": "A value breaks a constraint or a validation rule.",
    "FieldValueNotSupported": "A value is not one of the allowed ones.",
    "FieldValueRequired": "A required field is missing.",
    "FieldValueTooLong": "A value is longer than its limit.",
    "FieldValueTooMany": "A list or a map has more items than its limit.",
    "FieldValueTypeInvalid": "A value has the wrong type or format.",
    "IgnoredKeyword": "A keyword says nothing about its field's type.",
    "LeftToPatch": "A field is wrong or missing as written, but a Kustomize patch writes it.",
    "LeftToValues": "A chart gives a wrong field with the values that are at hand.",
    "LoosePattern": "A slip in a pattern lets in values that it was meant to refuse.",
    "MergeChanged": "Server-side apply merges a list or a map in another way.",
    "NewValue": "A field may now hold a value that old clients have not met.",
    "NoCRD": "A file that was named holds no CRD.",
    "NoMatch": "Nothing serves this apiVersion and kind.",
    "NoValidValue": "A field's keywords leave no room for any value.",
    "NotRefused": "A test case expects an error, but its write was accepted.",
    "NotServed": "A CRD, version, subresource or selectable field is no longer served.",
    "NotUpdated": "The result of a test case could not be written into its suite.",
    "NowRefused": "The new CRD refuses a write that the old one accepts.",
    "OtherError": "A test case's write was refused in other words than it expects.",
    "OtherObject": "A test case's write stored another object than it expects.",
    "Refused": "A test case's write was refused.",
    "RepeatedKey": "A key is written twice, and only the last counts.",
    "SetOfNonScalars": "Server-side apply and rules do not support a set of objects or lists.",
    "Stuck": "Under the new CRD, a stored object cannot even have its finalizer removed.",
    "SuspectKey": "A key of a suite is unknown, repeated or unused.",
    "TooLargeToApply": "The CRD is too large for client-side apply.",
    "Undecided": "A change could be neither proved safe nor shown to break a write.",
    "UnguardedField": "A rule reads what may be absent, and so refuses valid objects.",
    "UnknownField": "The schema has no such field.",
    "UnknownFormat": "The server does not know this format, and checks nothing for it.",
    "UnmatchablePattern": "A pattern refuses the values that it was written for.",
    "Unpaired": "An old object has this name in another namespace.",
    "UnreadableInput": "A file cannot be read or used.",
    "UpdateRefused": "The server refuses this change to an installed CRD.",
    "ValueNotInEnum": "A rule compares a field with a value that its enum lacks.",
    "Warning": "The write is accepted with a warning.",
}


def render(run: Run) -> Iterator[str]:
    codes: set[str] = set()

    def results() -> Iterator[JsonObject]:
        for result in run:
            for finding in result.findings:
                codes.add(finding.code)
                yield _result(result, finding)

    yield f'{{"$schema": "{_SCHEMA}", "version": "2.1.0", "runs": [{{"results": ['
    yield from array_items(results())
    rules = list(map(_rule, sorted(codes)))
    driver = {"name": "upgradegate", "version": version("upgradegate"), "rules": rules}
    yield f'], "columnKind": "unicodeCodePoints", "tool": {json.dumps({"driver": driver})}}}]}}'


def _rule(code: str) -> JsonObject:
    """Return the description of a code. GitHub requires all three texts."""
    return {
        "id": code,
        "shortDescription": {"text": title(code)},
        "fullDescription": {"text": meaning(code)},
        "help": {"text": f"{meaning(code)} Each result names the place and the cause."},
    }


def _result(result: CheckResult, finding: Finding) -> JsonObject:
    location: JsonObject = {"artifactLocation": {"uri": _uri(Path(finding.file))}}
    line, column = finding.position or START
    location["region"] = {"startLine": line, "startColumn": column}
    return {
        "ruleId": finding.code,
        "level": finding.severity,
        "message": {"text": _literal(full_message(result, finding))},
        "locations": [{"physicalLocation": location}],
    }


def _literal(text: str) -> str:
    """Escape a message. SARIF reads `{0}` as a placeholder, and `[words](address)` as a link."""
    return text.replace("{", "{{").replace("}", "}}").replace("](", "\\](")


def _uri(path: Path) -> str:
    return path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))


def title(code: str) -> str:
    """`FieldValueRequired` as `Field value required`."""
    first, *rest = re.split("(?<=[a-z])(?=[A-Z])", code)
    return " ".join([first, *(word if word.isupper() else word.lower() for word in rest)])


def meaning(code: str) -> str:
    return _MEANINGS.get(code, f"{title(code)}.")
