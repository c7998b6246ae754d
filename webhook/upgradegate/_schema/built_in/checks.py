"""What one rule says of one struct."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from upgradegate._kube.cel import CelFeature, HostFunction, Program
from upgradegate._kube.go import names
from upgradegate._kube.objects import DataPath, is_exported
from upgradegate._schema.built_in.changes import changes, thousandths
from upgradegate._schema.built_in.formats import FORMATS
from upgradegate._schema.built_in.places import UNKNOWN, Fields, Place
from upgradegate._schema.built_in.rulebook import Rule
from upgradegate._schema.errors import OMITTED, ROOT, FieldPath, Reason, Violation, not_supported

_VARIABLES = ("self", "it", "key", "parent", "root", "old")


def _known(value: Any) -> Any:
    return UNKNOWN.fail() if value is UNKNOWN else value


_FUNCTIONS = {
    "go.thousandths": HostFunction(1, lambda args: (thousandths(_known(args[0])), 1)),
    "go.hasFormat": HostFunction(2, lambda args: (not FORMATS[args[1]](_known(args[0])), 1)),
}


@cache
def program(source: str) -> Program:
    return Program(source, variables=_VARIABLES, functions=_FUNCTIONS)


class Target(NamedTuple):
    """A value that a rule's `field` leads to. It is the zero value if none is written."""

    parts: DataPath
    value: Any
    parent: Any
    is_written: bool

    @property
    def is_set(self) -> bool:
        """Go cannot tell an empty text, list or map in a struct from none."""
        is_empty = type(self.value) in (str, list, dict) and not self.value
        return self.is_written and not (is_empty and isinstance(self.parent, Fields))


def targets(start: Target, steps: Sequence[str]) -> list[Target]:
    found = [start]
    for step in steps:
        found = [each for one in found for each in _step(one.parts, one.value, step)]
        found = [each for each in found if each.value is not UNKNOWN]
    return found


def _step(parts: DataPath, value: Any, step: str) -> list[Target]:
    if step == "{}":
        return [Target((*parts, key), key, value, True) for key in value]
    if step == "[]":
        items = enumerate(value) if isinstance(value, list) else value.items()
        return [Target((*parts, key), item, value, True) for key, item in items]
    if step[0] == "[":
        return [Target((*parts, step[1:-1]), value.get(step[1:-1], ""), value, step[1:-1] in value)]
    return [Target((*parts, step), value[step], value, step in value.keys())]  # noqa: SIM118


class Trial:
    """One rule at one place. Its methods raise EvaluationError if they need an unknown value."""

    def __init__(self, rule: Rule, place: Place, root: Fields, old: Fields) -> None:
        self._rule, self._data, self._place = rule, rule.data, place
        self._root, self._old = root, old
        self._seen: set[Any] = set()

    def targets(self) -> list[Target]:
        found = targets(Target(*self._place, None, True), self._rule.steps)
        if self._rule.check == "required":
            is_kept = self._data.get("mayBeEmpty")
            return [each for each in found if _is_missing(each, may_be_empty=bool(is_kept))]
        return [each for each in found if each.is_set] if self._rule.needs else found

    def applies_to(self, target: Target) -> bool:
        return "when" not in self._data or self._evaluate(self._data["when"], target) is True

    def errors(self, target: Target) -> list[Violation]:
        if not self.applies_to(target):
            return []
        return list(_CHECKS[self._rule.check](self, target, self._data[self._rule.check]))

    def _evaluate(self, source: str, target: Target) -> Any:
        bindings = {
            "self": self._place.fields,
            "it": target.value,
            "key": target.parts[-1] if target.parts else "",
            "parent": target.parent,
            "root": self._root,
            "old": self._old,
        }
        return program(source).evaluate(bindings)

    def _old_at(self, parts: DataPath) -> Any:
        value: Any = self._old
        for part in parts:
            value = _known(value[part])
        return value

    def _error(self, target: Target, reason: Reason, detail: str | bool = "") -> Violation:
        if "messageExpression" in self._data:
            detail = self._evaluate(self._data["messageExpression"], target)
        reason = Reason(f"FieldValue{self._data['reason']}") if "reason" in self._data else reason
        is_shown = isinstance(target.value, str | int | float) and "secret" not in self._data
        text = self._data.get("message", detail if isinstance(detail, str) else "")
        return Violation(self._path(target), reason, target.value if is_shown else OMITTED, text)

    def _path(self, target: Target) -> FieldPath:
        if type(target.parent) is dict:
            return ROOT.join(target.parts[:-1]).key(str(target.parts[-1]))
        return ROOT.join(target.parts)

    def _required(self, target: Target, detail: str | bool) -> Iterator[Violation]:
        yield self._error(target, Reason.REQUIRED, detail)

    def _forbidden(self, target: Target, detail: str) -> Iterator[Violation]:
        yield self._error(target, Reason.FORBIDDEN, detail)

    def _format(self, target: Target, name: str) -> Iterator[Violation]:
        for problem in FORMATS[name](target.value)[:1]:
            if name in ("annotationKey", "labelValue", "qualifiedName"):
                error = self._error(target, Reason.INVALID, names.in_newer_words(problem))
                yield error.before(CelFeature.LABEL_KEY_WORDING, problem)
            else:
                yield self._error(target, Reason.INVALID, problem)

    def _range(self, target: Target, ends: list[int]) -> Iterator[Violation]:
        least, *most = ends
        if most and not least <= target.value <= most[0]:
            detail = f"must be between {least} and {most[0]}, inclusive"
            yield self._error(target, Reason.INVALID, detail)
        elif target.value < least:
            yield self._error(target, Reason.INVALID, f"must be greater than or equal to {least}")

    def _values(self, target: Target, values: list[str]) -> Iterator[Violation]:
        if target.value in values:
            return
        # A release that may have more values has none that differs from these only by its case.
        if "open" not in self._data or target.value.lower() in map(str.lower, values):
            yield not_supported(self._path(target), target.value, values)

    def _unique(self, target: Target, key: str | bool) -> Iterator[Violation]:
        value = self._evaluate(key, target) if isinstance(key, str) else target.value
        if value in self._seen:
            shown = target._replace(value=value)
            yield self._error(shown, Reason.DUPLICATE)
        self._seen.add(value)

    def _set_among(self, target: Target) -> list[Target]:
        among = self._rule.among(target.value)
        found = [_step(target.parts, target.value, name)[0] for name in among]
        return [each for each in found if each.is_set]

    def _at_most_one(self, target: Target, _: str) -> Iterator[Violation]:
        known = [each for each in self._set_among(target) if each.value is not UNKNOWN]
        for extra in known[1:2]:
            yield self._error(extra, Reason.FORBIDDEN)

    def _at_least_one(self, target: Target, _: str) -> Iterator[Violation]:
        if not self._set_among(target):
            yield self._error(target, Reason.REQUIRED)

    def _immutable(self, target: Target, how: str | bool) -> Iterator[Violation]:
        name, old_parent = target.parts[-1], self._old_at(target.parts[:-1])
        new, old = target.value, _known(old_parent[name])
        if "default" in self._data:
            new = new if target.is_set else self._data["default"]
            old = old if old_parent.get(name, "") != "" else self._data["default"]
        is_export = is_exported(self._old_at(("metadata",)))
        if (how == "ifBothSet" and not (new and old)) or (is_export and not target.is_set):
            return
        text = target.parent.types[name]
        found = changes(text, new, old, is_export=is_export and how != "asWritten")
        if (inner := next(found, None)) is not None:
            error = self._error(target, Reason.INVALID, "field is immutable")
            yield Violation(error.path.pointing_at(*inner), error.reason, error.value, error.detail)

    def _holds(self, target: Target, source: str) -> Iterator[Violation]:
        if self._evaluate(source, target) is False:
            yield self._error(target, Reason.INVALID)


def _is_missing(target: Target, *, may_be_empty: bool) -> bool:
    if may_be_empty:
        return not target.is_written
    return not target.is_set or (type(target.value) is int and not target.value)


_CHECKS: dict[str, Callable[[Trial, Target, Any], Iterator[Violation]]] = {
    "required": Trial._required,
    "forbidden": Trial._forbidden,
    "format": Trial._format,
    "range": Trial._range,
    "values": Trial._values,
    "unique": Trial._unique,
    "atMostOne": Trial._at_most_one,
    "atLeastOne": Trial._at_least_one,
    "immutable": Trial._immutable,
    "rule": Trial._holds,
}
