"""values.yaml, its schema and the templates name the same values."""

import json
import re
from dataclasses import fields

import pytest

from tests.support.webhook import CHART
from upgradegate._gates.group import Group

TEXT = (CHART / "values.yaml").read_text()
SCHEMA = json.loads((CHART / "values.schema.json").read_text())


def documented_values():
    """Each value's dotted path, with the comment right above it."""
    path, comment = [], []
    for line in TEXT.splitlines():
        if line.lstrip().startswith("#"):
            comment.append(line.strip("# "))
        elif key := re.match(r"( *)(\w+):", line):
            path[len(key[1]) // 2 :] = [key[2]]
            if comment:
                yield ".".join(path), " ".join(comment)
            comment = []


def schema_values(schema, prefix=""):
    assert schema["additionalProperties"] is False
    for key, child in schema["properties"].items():
        if "properties" in child and key != "issuerRef":
            yield from schema_values(child, f"{prefix}{key}.")
        elif key != "global":
            yield prefix + key


def test_every_value_has_a_comment_and_a_schema():
    assert sorted(dict(documented_values())) == sorted(schema_values(SCHEMA))


def test_the_templates_read_every_value():
    templates = "".join(path.read_text() for path in CHART.glob("templates/**/*.*"))
    # The templates name these by their section, or by a name that they put together.
    indirect = ("tls.selfManaged.", "customOverlays")
    for path in schema_values(SCHEMA):
        key = path.rpartition(".")[2]
        assert path.startswith(indirect) or re.search(rf'[."]{key}\b', templates), path


def test_the_schema_has_every_key_of_a_group():
    """`lint` reads no values file, so only Helm can check a group that is written in one."""
    keys = SCHEMA["properties"]["groups"]["additionalProperties"]["properties"]
    names = {re.sub("[A-Z]", r"_\g<0>", key).lower() for key in keys}
    assert names == {"api_version", "kind", *(each.name for each in fields(Group))}


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ("replicas=3", ["replicas"]),
        ("webhook.replica=3", ["replica"]),
        ("webhook.resources.limit.cpu=1", ["limit"]),
        ("gates.nodepool.action=Maybe", ["action"]),
        ("gates.nodpool.action=Warn", ["nodpool", "nodepool"]),
        ("groups.a.gates={nodepool},groups.a.maxConcurent=1", ["maxConcurent"]),
        ("groups.a.gates={nodepool},groups.a.labels.tier=1", ["tier"]),
        ("webhook.timeoutSeconds=31", ["timeoutSeconds"]),
        ("webhook.url=http://127.0.0.1", ["url"]),
        ("webhook.url=https://127.0.0.1,tls.mode=CertManager", ["webhook.url", "tls.mode"]),
        ("webhook.url=https://127.0.0.1,tls.caBundle=LS0tLS1C", ["tls.caBundle", "--set-file"]),
        ("webhook.url=https://127.0.0.1,tls.caBundle=BEGIN PRIVATE KEY", ["private key"]),
        ("tls.mode=ExistingSecret", ["tls.mode", "tls.secretName"]),
        ("tls.mode=ExistingSecret,tls.secretName=mine", ["tls.mode", "tls.caBundle"]),
        ("recordEvents=null", ["recordEvents", "null"]),
        ("webhook.port=null", ["webhook.port", "null"]),
        ("tls.secretName=mine", ["tls.mode", "tls.secretName"]),
        ("tls.issuerRef.name=mine", ["tls.mode", "tls.issuerRef"]),
        ("tls.clientNames={apiserver}", ["tls.clientNames", "tls.clientCa"]),
    ],
)
def test_a_wrong_value_is_refused_by_name(template, values, words):
    result = template("--set", values)
    assert result.returncode != 0
    assert all(word in result.stderr for word in words), result.stderr
