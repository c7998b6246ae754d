"""The files of the chart that come from `schemas/` and the source. `make chart` writes them."""

import dataclasses
from enum import Enum
from typing import Annotated, Any, get_args, get_origin

import yaml
from upgradegate._gates.expressions import RESERVED_NAMES

from tests.support.paths import ROOT
from upgradegate._gates.config.overlay import _Definition as OverlayDefinition
from upgradegate._gates.definition import Collection, GateDefinition, Related, Resource
from upgradegate._gates.functions import FunctionsDefinition
from upgradegate._gates.group import Group, Predecessor
from upgradegate._kube.files.records import Matching, _fields_by_key

CHART = ROOT / "charts" / "upgradegate"
FOLDERS = ("gates", "overlays")
FORMATS = "formats.yaml"
RECORDS = {
    "Gate": GateDefinition,
    "Functions": FunctionsDefinition,
    "Overlay": OverlayDefinition,
    "Group": Group,
}
# What the records check in `__post_init__`, which cannot be read off them.
BETWEEN_KEYS = {
    Collection: {"either": ["version", "versions"]},
    Resource: {"either": ["version", "versions"]},
    Predecessor: {"either": ["group", "gate"]},
    Related: {"notBoth": [["resource", "gate"], ["gate", "fields"]]},
}
TYPES = {str: "string", bool: "boolean", int: "integer", dict: "mapping", tuple: "list"}


def shape(annotation):
    """What `records.py` accepts for an annotation, in the words of `_formats.tpl`."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if annotation is Any:
        return {}
    if origin is Annotated:
        limits = arguments[1]._asdict()
        if isinstance(arguments[1], Matching):
            # In Go, \w is ASCII alone.
            limits["pattern"] = limits["pattern"].replace(r"\w", r"\pL\pN_")
        return shape(arguments[0]) | limits
    if type(None) in arguments:
        plain, *record = (shape(each) for each in arguments if each is not type(None))
        return plain | {"orMapping": record[0]} if record else plain
    if origin in (tuple, dict):
        return {"type": TYPES[origin], "each": shape(arguments[origin is dict])}
    if dataclasses.is_dataclass(annotation):
        return record_shape(annotation)
    if issubclass(annotation, Enum):
        return {"type": "string", "choices": [member.value for member in annotation]}
    return {"type": TYPES[annotation]}


def record_shape(record):
    fields = _fields_by_key(record)
    keys = {key: shape(annotation) for key, (_, annotation) in fields.items()}
    needs = [
        key
        for key, (field, _) in fields.items()
        if field.default is field.default_factory is dataclasses.MISSING
    ]
    return {"type": "mapping", "needs": needs, **BETWEEN_KEYS.get(record, {}), "keys": keys}


def formats():
    table = {kind: shape(record) for kind, record in RECORDS.items()}
    table["reservedNames"] = list(RESERVED_NAMES)
    header = "# The keys of each kind of document. `make chart` writes this from the source.\n"
    return header + yaml.safe_dump(table, sort_keys=False, default_flow_style=None, width=100)


def wanted():
    """Each file's content, by its path in the chart."""
    return {FORMATS: formats().encode()} | {
        f"{folder}/{path.name}": path.read_bytes()
        for folder in FOLDERS
        for path in (ROOT / "schemas" / folder).glob("*.yaml")
        if not path.name.endswith(".testsuite.yaml")
    }


def present():
    patterns = (FORMATS, *(f"{folder}/*" for folder in FOLDERS))
    paths = [path for pattern in patterns for path in CHART.glob(pattern)]
    return {path.relative_to(CHART).as_posix(): path.read_bytes() for path in paths}


if __name__ == "__main__":
    files = wanted()
    for name in present().keys() - files.keys():
        (CHART / name).unlink()
    for name, content in files.items():
        (CHART / name).parent.mkdir(exist_ok=True)
        (CHART / name).write_bytes(content)
