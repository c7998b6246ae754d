"""SARIF 2.1.0, for code scanning."""

import json
import os
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from upgradegate._commands.findings import CheckResult, Finding
from upgradegate._commands.reporters.codes import meaning, title
from upgradegate._commands.reporters.json import array_items
from upgradegate._commands.reporters.run import Run
from upgradegate._commands.reporters.wording import full_message
from upgradegate._kube.files.source import START
from upgradegate._kube.objects import JsonObject

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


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
    """GitHub requires all three texts."""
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
    """SARIF reads `{0}` as a placeholder, and `[words](address)` as a link."""
    return text.replace("{", "{{").replace("}", "}}").replace("](", "\\](")


def _uri(path: Path) -> str:
    return path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
