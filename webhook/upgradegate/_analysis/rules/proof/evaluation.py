"""Evaluating a rule on an unknown object that the old schema accepts.

Whatever the rule asks about the object is a choice, so every real object follows one of the cases.
A function that is not modelled may give anything, or fail, but does the same for equal arguments.
"""

from collections.abc import Callable, Hashable, Sequence
from enum import Enum, auto
from itertools import compress
from typing import Any, TypeAlias

from upgradegate._analysis.pairs import kept_field
from upgradegate._analysis.rules.proof.cases import (
    ANY_SIGN,
    AT_LEAST,
    AT_MOST,
    EQUAL,
    Assumptions,
    Contradiction,
    Limit,
    Signs,
)
from upgradegate._analysis.rules.proof.symbols import (
    FAILS,
    CallResult,
    Defaulted,
    Known,
    OptionalValue,
    Reference,
    Side,
    Symbols,
    bounds_of,
    fingerprint,
    is_plain_text,
    is_typed,
    name_of,
    type_of,
)
from upgradegate._analysis.rules.proof.translation import KEYWORD, as_pattern, program_for
from upgradegate._analysis.rules.syntax import QUANTIFIERS
from upgradegate._kube.cel import Duration, EvaluationError, compile_pattern, nodes
from upgradegate._kube.cel.checker import types
from upgradegate._kube.objects import deep_copy
from upgradegate._schema.declarations import Declaration
from upgradegate._schema.write import apply_defaults

PLACES = "places"
"""Under this key, a case keeps the references that it has met."""

STATUS_DROPPED = "the status is dropped"

# A macro's predicate. It is also put to the elements that turn up later.
_Predicate: TypeAlias = Callable[[Assumptions, Reference], Any]

_ALWAYS_THERE = (("apiVersion",), ("kind",), ("metadata",), ("metadata", "name"))
_MOST_ELEMENTS = 3
_COMPARISONS = {
    "_==_": EQUAL,
    "_!=_": ANY_SIGN - EQUAL,
    "_<_": ANY_SIGN - AT_LEAST,
    "_>_": ANY_SIGN - AT_MOST,
    "_<=_": AT_MOST,
    "_>=_": AT_LEAST,
}
_TEXT_TESTS = {"startsWith": "^{}", "endsWith": "{}$", "contains": "{}"}


class Trust(Enum):
    """The keywords that the unknown object is taken to keep."""

    BLOCKING = auto()
    """Types, enums, required fields and upper sizes: the server runs no rule until these hold."""
    OLD = auto()
    OLD_AND_NEW = auto()


class Evaluation:
    """One case of a rule's evaluation. `side` is the schema whose defaults and types it sees."""

    def __init__(self, case: Assumptions, side: Side, trust: Trust) -> None:
        self._case = case
        self._side = side
        self._trust = trust
        self._trusts_new_keywords = trust is Trust.OLD_AND_NEW

    def truth(self, node: nodes.Node, scope: Symbols) -> Any:
        """Evaluate a condition to True, False or FAILS."""
        value = self._settled(self._value(node, scope))
        if value is FAILS:
            return FAILS
        if isinstance(value, Known):
            return value.value if type(value.value) is bool else FAILS
        # A field that is still unsettled may hold something other than a boolean.
        if isinstance(value, Reference) and self._opaque(("bool", self._name(value))) is FAILS:
            return FAILS
        return self._case.choose(("true", self._name(value)))

    def _field(self, holder: Reference, name: str) -> Any:
        """Return a field's value, or None if it is absent. To a rule, a null is absent."""
        place = holder.child(name)
        old, new = place.pair.old, place.pair.new
        # A create drops a status that has its own subresource, even one that a default gave.
        is_status = place.key == ("self", "status") and (old.default, new.default) != (None, None)
        if is_status and self._case.choose(STATUS_DROPPED, (False, True)):
            return None
        if is_null_item(holder, self._case):
            return None
        requirers = [holder.pair.old, *[holder.pair.new] * self._trusts_new_keywords]
        is_required = any(
            name in (node.raw.get("required") or ()) and name not in node.defaults
            for node in requirers
        )
        is_defaulted = old.default is not None and not place.pair.has_other_default
        is_implied = place.key[1:] in _ALWAYS_THERE
        can_be_sent = kept_field(holder.pair.old, name) is not None
        can_lack = not (is_required or is_defaulted or is_implied) or (can_be_sent and old.nullable)
        if self._case.choose(("sent", place.key), [True] * can_be_sent + [False] * can_lack):
            self._case.known[PLACES] = {**self._case.known[PLACES], place.key: place}
            return place
        node = old if self._side == "old" else new
        may_be_null = can_be_sent and old.nullable
        if node.default is None or (may_be_null and self._case.choose(("null", place.key))):
            return None
        return Defaulted(node, apply_defaults(node, deep_copy(node.default))).seen()

    def _name(self, value: Any) -> Hashable:
        return name_of(value, self._side)

    def _value(self, node: nodes.Node, scope: Symbols) -> Any:
        match node:
            case nodes.Literal():
                return Known(node.value)
            case nodes.Ident():
                return scope.get(node.name) or CallResult(node.name)
            case nodes.Select():
                return self._select(self._value(node.operand, scope), node.field, node.test_only)
            case nodes.Call():
                return self._call(node, scope)
            case nodes.ListLiteral() if not any(each.optional for each in node.elements):
                items = [self._settled(self._value(each.value, scope)) for each in node.elements]
                if all(isinstance(item, Known) for item in items):
                    return Known([item.value for item in items])
                return FAILS if FAILS in items else CallResult(("list", *map(self._name, items)))
            case nodes.Comprehension():
                return self._loop(node, scope)
        return self._opaque(fingerprint(node, scope, self._side))

    def _opaque(self, name: Hashable) -> Any:
        return FAILS if self._case.choose(("fails", name), (False, True)) else CallResult(name)

    def _settled(self, value: Any) -> Any:
        """A boolean, or text that has an enum, as each value that it can have."""
        if not isinstance(value, Reference) or value.pair.is_retyped_for_rules:
            return value
        old, new = value.pair.old, value.pair.new
        options = old.raw.get("enum") or ([True, False] if old.type == "boolean" else None)
        if not options or Declaration(old).type not in (types.STRING, types.BOOL, types.INT):
            return value
        if old.nullable and value.pair.name is None:
            return value
        if self._trusts_new_keywords and new.raw.get("enum"):
            options = [option for option in options if option in new.raw["enum"]]
        return Known(self._case.choose(("value", value.key), [o for o in options if o is not None]))

    def _select(self, holder: Any, spelt: str, is_test: bool) -> Any:
        if holder is FAILS:
            return FAILS
        if isinstance(holder, OptionalValue):
            found = holder.held and self.lookup(holder.held, spelt)
            return Known(found is not None) if is_test else OptionalValue(found)
        found = self.lookup(holder, spelt)
        return Known(found is not None) if is_test else found or FAILS

    def lookup(self, holder: Any, spelt: str) -> Any:
        if isinstance(holder, Reference):
            return self._field(holder, holder.json_name(spelt))
        if isinstance(holder, Defaulted):
            return holder.field(spelt)
        name = ".", self._name(holder), spelt
        return CallResult(name) if self._case.choose(("sent", name)) else None

    def _call(self, node: nodes.Call, scope: Symbols) -> Any:
        node = as_pattern(node) or node
        function = node.function
        if function in ("_&&_", "_||_"):
            decisive, results = function == "_||_", []
            for operand in node.args:
                results.append(self.truth(operand, scope))
                if results[-1] is decisive:
                    return Known(decisive)
            return FAILS if FAILS in results else Known(not decisive)
        if function in ("!_", "_?_:_"):
            if (condition := self.truth(node.args[0], scope)) is FAILS:
                return FAILS
            if function == "!_":
                return Known(not condition)
            return self._value(node.args[1 if condition else 2], scope)
        values = [self._value(operand, scope) for operand in nodes.children(node)]
        match function, values:
            case "orValue", [OptionalValue(held), other]:
                return held or other
            case _ if FAILS in values:
                return FAILS
            case "_?._", [holder, Known(name)]:
                optional = holder if type(holder) is OptionalValue else OptionalValue(holder)
                return self._select(optional, name, False)
            case "hasValue", [OptionalValue(held)]:
                return Known(held is not None)
            case "value", [OptionalValue(held)]:
                return held or FAILS
        return self._apply(function, [self._settled(each) for each in values], node.target)

    def _apply(self, function: str, values: Sequence[Any], target: nodes.Node | None) -> Any:
        if function != KEYWORD and values and all(type(value) is Known for value in values):
            program = program_for(function, len(values), target is not None)
            if program:
                result = program.run([value.value for value in values])[0]
                return FAILS if isinstance(result, EvaluationError) else Known(result)
        name = function, *map(self._name, values)
        match function, values:
            case _, [left, right] if function in _COMPARISONS:
                return self._compare(left, _COMPARISONS[function], right)
            case "@in", [item, Known(list(choices))]:
                return Known(any(self._compare(item, EQUAL, Known(c)).value for c in choices))
            case "@in", [Known() as item, Reference() as items] if items.is_list:

                def is_it(case: Assumptions, element: Reference) -> Any:
                    there = self._continued(case)
                    return there._compare(there._settled(element), EQUAL, item).value

                return Known(self._answer_in(items, is_it, False, name) is not None)
            case "size", [Reference() as place] if is_typed(place):
                return CallResult(("size", place.name_on(self._side, whole=False)), True, place)
            case "size", [CallResult(("filter", *_) | ("list", *_))]:
                return CallResult(name, is_size=True)
            case "matches", [text, Known(str(pattern))]:
                return self._matches(text, pattern)
            case _, [text, Known(str(part))] if function in _TEXT_TESTS:
                spelt = "".join(
                    each if each.isalnum() else rf"\x{{{ord(each):02x}}}" for each in part
                )
                return self._matches(text, _TEXT_TESTS[function].format(spelt))
        is_total = function in _TEXT_TESTS and all(map(is_typed, values))
        if not (is_total or function == KEYWORD) and self._opaque(name) is FAILS:
            return FAILS
        return CallResult(name, is_size=function == "size")

    def _bounds(self, value: Any) -> list[Limit]:
        return list(bounds_of(value, only_blocking=self._trust is Trust.BLOCKING))

    def _matches(self, text: Any, pattern: str) -> Any:
        name = self._name(text)
        if not is_typed(text) and self._opaque(("text", name)) is FAILS:
            return FAILS
        if self._trust is Trust.BLOCKING:
            # This is asked of every rule, and comparing patterns is the slow part of a proof.
            return Known(self._case.choose(("matches", name, pattern)))
        if not (isinstance(text, Reference) and is_plain_text(text)):
            return Known(self._case.matches(name, pattern, "", ()))
        sizes = self._bounds(self._apply("size", [text], None))
        return Known(self._case.matches(name, pattern, text.pair.old.raw.get("pattern", ""), sizes))

    def _compare(self, left: Any, signs: Signs, right: Any) -> Any:
        if signs not in (EQUAL, ANY_SIGN - EQUAL):
            for value in (left, right):
                if not is_typed(value) and self._opaque(("order", self._name(value))) is FAILS:
                    return FAILS
        if type(left) is Known and type(right) is Known:
            return self._apply("_==_", [left, right], None)
        if type(left) is Known or (
            type(right) is not Known and repr(self._name(left)) > repr(self._name(right))
        ):
            left, right, signs = right, left, frozenset(-sign for sign in signs)
        constant = right.value if type(right) is Known else None
        if type(constant) is str and isinstance(left, Reference) and is_plain_text(left):
            pattern = None if self._trust is Trust.BLOCKING else left.pair.old.raw.get("pattern")
            if pattern and not compile_pattern(pattern).matches(constant):
                self._case.add(("bounds", self._name(left)), (constant, ANY_SIGN - EQUAL))
            if constant == "":
                left, constant = self._apply("size", [left], None), 0
        if type(constant) is Duration:
            return Known(self._case.compares(("nanos", self._name(left)), (constant.nanos, signs)))
        if type(constant) in (int, float, str):
            is_whole = getattr(left, "is_size", False) or type_of(left) == types.INT
            bounds = self._bounds(left)
            return Known(self._case.compares(self._name(left), (constant, signs), bounds, is_whole))
        return Known(self._compare_unknowns(left, signs, right))

    def _compare_unknowns(self, left: Any, signs: Signs, right: Any) -> bool:
        names = self._name(left), self._name(right)
        if names[0] == names[1]:
            return 0 in signs
        are_twins = type(left) is type(right) is Reference and left.key[1:] == right.key[1:]
        # A value that was equal to its old one still is, unless the schema compares otherwise.
        if are_twins and (self._side == "old" or not left.pair.compares_otherwise):
            if self._is_unchanged(left.key[1:]):
                return 0 in signs
            if self._side == "old" or not left.pair.reads_otherwise:
                return self._case.compares(names, (0, signs), [(0, ANY_SIGN - EQUAL)])
        return self._case.compares(names, (0, signs))

    def _is_unchanged(self, path: tuple[Hashable, ...]) -> bool:
        """Return whether the update keeps the value at the path, and so all that is in it."""
        known = self._case.known
        for key, answer in known.items():
            match key:
                case ("unchanged", tuple(other)) if answer and path[: len(other)] == other:
                    return True
                case ("unchanged", tuple(other)) if not answer and other[: len(path)] == path:
                    return False
                case ("sent" | "value" as kind, ("self", *other)):
                    is_inside = tuple(other[: len(path)]) == path
                    if is_inside and known.get((kind, ("oldSelf", *other)), answer) != answer:
                        return False
        return bool(self._case.choose(("unchanged", path)))

    def _loop(self, node: nodes.Comprehension, scope: Symbols) -> Any:
        if node.macro == "bind":
            bound = {**scope, node.accumulator: self._value(node.initial, scope)}
            return self._value(node.result, bound)
        over = self._value(node.range, scope)
        if over is FAILS:
            return FAILS
        name = fingerprint(node, scope, self._side)
        is_test = node.macro in (*QUANTIFIERS, "filter")
        if not (is_test and node.predicate and len(node.variables) == 1):
            return self._opaque(name)
        if isinstance(over, Defaulted) and over.data == []:
            return _result_for_no_match(node.macro)
        if node.macro == "filter" and isinstance(over, Known) and type(over.value) is list:
            # controller-gen counts the fields of a union so: `[has(self.a), ...].filter(x, x)`.
            scopes = ({**scope, node.variables[0]: Known(item)} for item in over.value)
            kept = [self.truth(node.predicate, each) for each in scopes]
            return FAILS if FAILS in kept else Known(list(compress(over.value, kept)))
        if not (isinstance(over, Reference) and over.is_list):
            return self._opaque(name)
        if ("loop", name) not in self._case.known:
            # Nested loops over one list would go on supposing elements for ever.
            if len(self._case.listed(("elements", over.key))) >= _MOST_ELEMENTS:
                return self._opaque(name)
            predicate, variable = node.predicate, node.variables[0]

            def test(case: Assumptions, element: Reference) -> Any:
                return self._continued(case).truth(predicate, {**scope, variable: element})

            self._case.known["loop", name] = self._answer_in(over, test, node.macro == "all", name)
        answer = self._case.known["loop", name]
        if answer is None:
            return _result_for_no_match(node.macro)
        if answer is FAILS:
            return FAILS
        if node.macro in ("all", "exists") or (node.macro == "exists_one" and _is_single(over)):
            return Known(answer)
        return CallResult(fingerprint(node, scope, self._side, whole=node.macro != "filter"))

    def _answer_in(self, items: Reference, test: _Predicate, usual: bool, label: Hashable) -> Any:
        """Return the answer of an element that decides, or None if all give the usual one."""
        case = self._case
        if case.choose(("usual", label)):
            case.add(("tests", items.key), (test, usual))
            if any(test(case, each) is not usual for each in case.listed(("elements", items.key))):
                raise Contradiction
            return None
        met = case.listed(("elements", items.key))
        element = met[0] if met and _is_single(items) else items.element(label)
        if element not in met:
            case.add(("elements", items.key), element)
        case.known[PLACES] = {**case.known[PLACES], element.key: element}
        answer = test(case, element)
        if (
            answer is usual
            or self._compare(self._apply("size", [items], None), EQUAL, Known(0)).value
        ):
            raise Contradiction
        if any(other(case, element) is not its for other, its in case.listed(("tests", items.key))):
            raise Contradiction
        return answer

    def _continued(self, case: Assumptions) -> "Evaluation":
        return Evaluation(case, self._side, self._trust)


def _is_single(items: Reference) -> bool:
    """Return whether the list has room for one item at most, so that all its items are one."""
    return items.pair.old.raw.get("maxItems") in (0, 1)


def is_null_item(place: Reference, case: Assumptions) -> bool:
    """Return whether the item or map value is null in this case. A null field is just absent."""
    may_be_null = place.pair.name is None and place.pair.old.nullable
    return bool(may_be_null and case.choose(("null", place.key)))


def _result_for_no_match(macro: str) -> Known:
    return Known([] if macro == "filter" else macro == "all")
