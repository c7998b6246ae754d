"""Small suites for the Backup CRD of examples/ci."""

from pathlib import Path

from tests.support.paths import ROOT
from upgradegate._kube.files.reading import read_file
from upgradegate._kube.files.writing import dump_yaml

EXAMPLE = ROOT / "examples" / "ci"
EXAMPLE_CRD = EXAMPLE / "crds" / "backups.example.com.yaml"
SPEC = "/spec/versions/0/schema/openAPIV3Schema/properties/spec"
HEAD = "crdName: backups.example.com\ncrd: crd.yaml\ntests:\n"


def backup(*, metadata=None, status=None, **spec):
    obj = {"apiVersion": "example.com/v1", "kind": "Backup", "spec": {"volume": "data", **spec}}
    extras = {"metadata": metadata, "status": status}
    return dump_yaml(obj | {key: value for key, value in extras.items() if value is not None})


def suite_of(*cases, **top):
    """Cases with `updated` go under onUpdate. A key set to None at the top is left out."""
    tests = {}
    for case in cases:
        section = "onUpdate" if "updated" in case else "onCreate"
        tests.setdefault(section, []).append({"name": "the case", **case})
    top = {"crdName": "backups.example.com", "crd": "crd.yaml", **top, "tests": tests}
    return dump_yaml({key: value for key, value in top.items() if value is not None})


def backup_crd():
    return read_file(EXAMPLE_CRD)[0].data


def spec_schema(crd, index=0):
    return crd["spec"]["versions"][index]["schema"]["openAPIV3Schema"]["properties"]["spec"]


def save(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else dump_yaml(content), encoding="utf-8")
    return path


def closing_line(result):
    return result.stdout.splitlines()[-1]


def _rule(rule, **more):
    return {"x-kubernetes-validations": [{"rule": rule, **more}]}


def crd_with_every_constraint():
    """A Backup with each kind of constraint, two served versions, and text that YAML misreads."""
    text, number = {"type": "string"}, {"type": "integer"}
    words = ["no", "1e3", "0o7", "~", "a: b # c", "[x", "it's\n", "é\u2028", "<<", "$n", "a\n\n"]
    port = {"type": "object", "required": ["name"], "properties": {"name": text}}
    crd = backup_crd()
    spec = spec_schema(crd)
    spec["required"] += ["on", *(f"word{index:02}" for index in range(len(words)))]
    spec["properties"] |= {f"word{i:02}": {**text, "enum": [word]} for i, word in enumerate(words)}
    spec["properties"] |= {
        "on": {"type": "boolean", **_rule("self", message="'on': # must \"hold\" \x1b")},
        "name": {**text, "minLength": 2, "maxLength": 4096, "pattern": "^[a-z]+$"},
        "day": {**text, "format": "date"},
        "size": {**number, "maximum": 10, "exclusiveMaximum": True, "multipleOf": 2},
        "either": {**text, "anyOf": [{"pattern": "^a"}, {"pattern": "^b"}]},
        "tags": {"type": "array", "items": text, "minItems": 1, "x-kubernetes-list-type": "set"},
        "ports": {
            "type": "array",
            "items": port,
            "maxItems": 200,
            "x-kubernetes-list-type": "map",
            "x-kubernetes-list-map-keys": ["name"],
        },
        "labels": {
            "type": "object",
            "additionalProperties": text,
            "minProperties": 1,
            "maxProperties": 100,
        },
        "unsaid": {**number, **_rule("self != 7")},
        "twice": {**number, **_rule("self != 7", reason="FieldValueDuplicate")},
        "computed": {**number, **_rule("self != 7", messageExpression="'not ' + 'seven'")},
    }
    first = crd["spec"]["versions"][0]
    status = first["schema"]["openAPIV3Schema"]["properties"]["status"]
    status["properties"]["runs"] = {**number, **_rule("self >= oldSelf", message="only grows")}
    plain = backup_crd()["spec"]["versions"][0] | {"storage": False}
    crd["spec"]["versions"] += [plain | {"name": "v2"}, plain | {"name": "v3", "served": False}]
    return crd
