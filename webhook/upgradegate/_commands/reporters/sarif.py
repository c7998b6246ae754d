"""SARIF 2.1.0, for code scanning."""

import json
import os
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from upgradegate._commands.findings import CheckResult, Finding
from upgradegate._commands.reporters.finding_text import full_message
from upgradegate._commands.reporters.json import array_items
from upgradegate._commands.reporters.meanings import meaning, title
from upgradegate._commands.reporters.ranking import listing
from upgradegate._commands.reporters.totals import Run
from upgradegate._kube.files import START
from upgradegate._kube.objects import JsonObject

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def render(run: Run) -> Iterator[str]:
    codes: set[str] = set()

    def results() -> Iterator[JsonObject]:
        for result, finding in listing(run):
            codes.add(finding.code)
            yield _result(result, finding)
        for result, (finding, reason) in run.accepted:
            codes.add(finding.code)
            why = {"justification": reason} if reason else {}
            suppression = {"kind": "external", "status": "accepted", **why}
            yield _result(result, finding) | {"level": "note", "suppressions": [suppression]}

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
    related = [{"id": index, **_location(it.finding)} for index, it in enumerate(finding.repeats)]
    return {
        "ruleId": finding.code,
        "level": finding.severity,
        "message": {"text": _literal(full_message(result, finding))},
        "locations": [_location(finding)],
        **({"relatedLocations": related} if related else {}),
    }


def _location(finding: Finding) -> JsonObject:
    location: JsonObject = {"artifactLocation": {"uri": _uri(Path(finding.file))}}
    line, column = finding.position or START
    location["region"] = {"startLine": line, "startColumn": column}
    return {"physicalLocation": location}


def _literal(text: str) -> str:
    """Escape a message. SARIF reads `{0}` as a placeholder, and `[words](address)` as a link."""
    return text.replace("{", "{{").replace("}", "}}").replace("](", "\\](")


def _uri(path: Path) -> str:
    return path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
