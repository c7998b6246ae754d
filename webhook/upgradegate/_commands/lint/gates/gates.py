"""Type-checking a gate, against the CRDs of the objects that it reads."""

from collections.abc import Iterator, Sequence

from upgradegate._commands.findings import Finding
from upgradegate._commands.lint.gates.expressions import server_findings, type_findings
from upgradegate._commands.lint.gates.resources import (
    ANY_OBJECT,
    misnamed,
    schemas_of,
    type_of,
    unchecked,
)
from upgradegate._commands.manifests import finding_at
from upgradegate._gates import (
    Collection,
    Condition,
    Expression,
    Gate,
    Labels,
    Record,
    Text,
    expressions_in,
    place_text,
    runs_in_apiserver,
)
from upgradegate._kube.cel.checker import (
    BOOL,
    DYN,
    ERROR,
    INT,
    NULL,
    STRING,
    TIMESTAMP,
    Type,
    is_optional,
    list_of,
    map_of,
)
from upgradegate._kube.cel.checker.lenient import HostTypes, infer_leniently, record
from upgradegate._kube.files import did_you_mean
from upgradegate._kube.objects import DataPath
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.registry import CrdRegistry

_WANTED = {Condition: "true or false", Text: "a string", Labels: "a map of strings"}
_RECORD_FIELDS = {
    key: BOOL if type(value) is bool else STRING
    for key, value in Record().for_expressions().items()
}
_ANSWER_TEXTS = ("state", "subject", "since", "waitingFor", "installed")


def lint_gate(
    gate: Gate, hosts: HostTypes, crds: CrdRegistry, release: KubeVersion
) -> Iterator[Finding]:
    definition, document = gate.definition, gate.document
    for index, resource in enumerate(definition.resources):
        yield from misnamed(resource, document.child("resources", index), crds)
    read = [each for related in definition.related.values() for each in gate.collections(related)]
    without_crd = [each for each in (*definition.resources, *read) if not schemas_of(each, crds)]
    yield from unchecked(document, without_crd)

    stored = _object_type(definition.resources, crds)
    own = dict.fromkeys(gate.variables, DYN) | _related_types(gate, crds)
    given = _given_types(stored)
    checked = []
    for place, expression in expressions_in(definition):
        entry = document.child(*place)
        inferred = infer_leniently(entry.data, given | own, hosts)
        checked.append((entry, inferred))
        result = inferred.result
        if not _can_give(expression, result):
            message = f"{place_text(place)} must give {_WANTED[type(expression)]}, not {result}"
            yield finding_at(entry, (), "BadExpression", message)
        if runs_in_apiserver(expression) and not inferred.issues:
            yield from server_findings(entry, release)
        match place:
            case ("target",):
                given |= dict.fromkeys(("current", "requested"), result)
            case ("installed",):
                given["installed"] = _unwrapped(result)
            case ("variables", int(index), _):
                own[definition.variables[index].name] = result
    yield from type_findings(checked)
    yield from _unknown_hold_fields(gate, stored)


def _unknown_hold_fields(gate: Gate, stored: Type) -> Iterator[Finding]:
    """Report fields that the server would prune, so that the object would roll out at once."""
    if not (rule := gate.definition.hold):
        return
    paths: dict[DataPath, str] = {("set", each): each for each in rule.set}
    paths |= {("append", each): each for each in rule.append}
    paths |= {("keepStatus", i): f"status.{each}" for i, each in enumerate(rule.keep_status)}
    for place, path in paths.items():
        inferred = infer_leniently(f"self.{path}", {"self": stored}, {})
        for field in inferred.missing[:1]:
            message = f'{field.owner.label} has no field "{field.name}"'
            hint = did_you_mean(field.name, sorted(field.owner.names))
            yield finding_at(gate.document, ("hold", *place), "UnknownField", message, hint=hint)


def _given_types(stored: Type) -> dict[str, Type]:
    status = _field(stored, "status")
    listed = _field(status, "conditions")
    return {
        "self": stored,
        "written": stored,
        "status": status,
        "conditions": map_of(STRING, listed.params[0] if listed.name == "list" else DYN),
        "generation": INT,
        "now": TIMESTAMP,
        "held": BOOL,
        "record": record("record", _RECORD_FIELDS),
        "restartMarkers": map_of(STRING, list_of(STRING)),
        **dict.fromkeys(("specChangedAt", "state", "change"), STRING),
    }


def _related_types(gate: Gate, crds: CrdRegistry) -> dict[str, Type]:
    found = {}
    for name, related in gate.definition.related.items():
        item = _object_type(gate.collections(related), crds)
        if related.gate:
            item = record(f"{name}[*]", {"object": item, **dict.fromkeys(_ANSWER_TEXTS, STRING)})
        found[name] = list_of(item)
    return found


def _object_type(collections: Sequence[Collection], crds: CrdRegistry) -> Type:
    found = [schemas_of(each, crds) for each in collections]
    if not all(found):
        return ANY_OBJECT
    return type_of([schema for schemas in found for schema in schemas], "the object")


def _field(owner: Type, name: str) -> Type:
    return (owner.field and owner.field(name)) or DYN


def _can_give(expression: Expression, result: Type) -> bool:
    if type(expression) is Expression or result in (DYN, ERROR):
        return True
    if isinstance(expression, Condition):
        return result == BOOL
    if isinstance(expression, Labels):
        return result.name == "map" and {*result.params} <= {STRING, DYN, ERROR}
    # A message can do without a text, but a lookup cannot.
    if expression.place[0] == "related":
        return result == STRING
    return _unwrapped(result) in (STRING, NULL, DYN, ERROR)


def _unwrapped(result: Type) -> Type:
    return result.params[0] if is_optional(result) else result
