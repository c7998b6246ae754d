"""Giving every node of a syntax tree a type, and every call its overloads."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from upgradegate._kube.cel.checker import types
from upgradegate._kube.cel.checker.environment import TYPE_NAMES, Signature, declared_functions
from upgradegate._kube.cel.checker.types import BOOL, DYN, ERROR, Type, optional_of
from upgradegate._kube.cel.checker.unification import Solution, more_general
from upgradegate._kube.cel.errors import Issue
from upgradegate._kube.cel.features import CelFeature, CelFeatures
from upgradegate._kube.cel.nodes import (
    Call,
    Comprehension,
    Ident,
    ListLiteral,
    Literal,
    MapLiteral,
    MessageLiteral,
    Node,
    Select,
    UInt,
    children,
    qualified_name,
)
from upgradegate._kube.cel.parser import RESERVED_WORDS

_LITERAL_TYPES = {
    bool: BOOL,
    bytes: types.BYTES,
    float: types.DOUBLE,
    int: types.INT,
    str: types.STRING,
    UInt: types.UINT,
    type(None): types.NULL,
}
# Each `map(x, {x: x})` doubles a type, so a short text could otherwise take for ever.
_MAX_TYPE_PARTS = 1000
_Scope = Mapping[str, Type]
_Fits = tuple[Sequence[Signature], Sequence[Type]]


class Resolved(NamedTuple):
    """What a call turned out to be. `operands` start with the receiver, if there is one."""

    name: str
    operands: Sequence[Node]
    overloads: Sequence[Signature] = ()


class Checked(NamedTuple):
    tree: Node
    types: Mapping[Node, Type]
    calls: Mapping[Call, Resolved]
    type_names: frozenset[Node]
    """The identifiers and selections that spell a type, such as `net.IP`."""

    @property
    def result(self) -> Type:
        return self.types[self.tree]

    def mentions(self, name: str) -> bool:
        return any(isinstance(node, Ident) and node.name == name for node in self.types)


def infer(tree: Node, variables: _Scope, features: CelFeatures) -> tuple[Checked, list[Issue]]:
    inference = Inference(features)
    inference.visit(tree, variables)
    final = {node: inference.final(found) for node, found in inference.types.items()}
    return Checked(tree, final, inference.calls, frozenset(inference.type_names)), inference.issues


class Inference:
    def __init__(self, features: CelFeatures) -> None:
        self.types: dict[Node, Type] = {}
        self.calls: dict[Call, Resolved] = {}
        self.type_names: set[Node] = set()
        self.issues: list[Issue] = []
        self._functions = declared_functions(features)
        self._has_two_variables = CelFeature.TWO_VARIABLE_MACROS in features
        self._chains_opt_map = CelFeature.CHAINED_OPT_MAP in features
        self._unspellable = () if CelFeature.KEYWORDS_AS_FIELDS in features else RESERVED_WORDS
        self._solution = Solution()

    def final(self, partial: Type) -> Type:
        return self._solution.resolve(partial, otherwise=DYN)

    def visit(self, node: Node, scope: _Scope) -> Type:
        # `optMap` holds its target twice, so a chain of them would double the work at each link.
        if earlier := self.types.get(node):
            if not self._chains_opt_map and self._holds_an_open_type(node):
                self._refuse(node, "incompatible type already exists for expression")
                return earlier
            if earlier == self.final(earlier):
                return earlier
        match node:
            case Literal():
                found = _LITERAL_TYPES[type(node.value)]
            case Ident():
                found = (
                    scope.get(node.name) or self._type_name(node) or self._unknown(node, node.name)
                )
            case Select():
                found = self._type_name(node) or self._select(node, scope)
            case Call():
                found = self._call(node, scope)
            case ListLiteral():
                found = types.list_of(self._common_type(node.elements, scope))
            case MapLiteral():
                found = self._map(node, scope)
            case MessageLiteral() if node.name in TYPE_NAMES:
                found = self._refuse(node, f"'{node.name}' is not a message type")
            case MessageLiteral():
                found = self._unknown(node, node.name)
            case Comprehension():
                found = self._comprehension(node, scope)
        if found.params and _count_parts(found) > _MAX_TYPE_PARTS:
            found = self._refuse(node, f"the type has more than {_MAX_TYPE_PARTS} parts")
        self.types[node] = found
        return found

    def _holds_an_open_type(self, node: Node) -> bool:
        """Whether a part's type is still open, as that of `[]` or `optional.none()` is."""
        found = self.types.get(node, DYN)
        return _is_open(found) or any(map(self._holds_an_open_type, children(node)))

    def _map(self, node: MapLiteral, scope: _Scope) -> Type:
        keys = self._common_type([(entry.key, False) for entry in node.entries], scope)
        values = [(entry.value, entry.optional) for entry in node.entries]
        return types.map_of(keys, self._common_type(values, scope))

    def _type_name(self, node: Node) -> Type | None:
        named = TYPE_NAMES.get(qualified_name(node) or "")
        if named is None:
            return None
        self.type_names.add(node)
        return types.type_of(named)

    def _select(self, node: Select, scope: _Scope) -> Type:
        found = self._field(node, self.visit(node.operand, scope), node.field)
        return BOOL if node.test_only else found

    def _field(self, node: Node, container: Type, name: str) -> Type:
        container = self._solution.resolve(container)
        is_optional = types.is_optional(container)
        if is_optional:
            container = container.params[0]
        if container.field:
            declared = None if name in self._unspellable else container.field(name)
            found = declared or self._undefined_field(node, container, name, is_optional)
        elif container.name == "map":
            found = container.params[1]
        elif container.name.startswith("kubernetes."):
            found = self._refuse(node, f"unexpected failed resolution of '{container}'")
        else:
            found = DYN
            if not self._is_dynamic(container):
                self._refuse(node, f"type '{container}' does not support field selection")
        return optional_of(found) if is_optional else found

    def _undefined_field(self, node: Node, container: Type, name: str, is_optional: bool) -> Type:
        return self._refuse(node, f"undefined field '{name}'")

    def _is_dynamic(self, container: Type) -> bool:
        """A variable that is looked into stays dynamic from then on."""
        if container.is_variable:
            return self._solution.unify([DYN], [container])
        return container in (DYN, ERROR)

    def _call(self, node: Call, scope: _Scope) -> Type:
        args = [self.visit(arg, scope) for arg in node.args]
        name = node.function
        if name in ("_&&_", "_||_"):
            self.calls[node] = Resolved(name, node.args)
            fits = [self._expect(arg, BOOL) for arg in node.args]
            return BOOL if all(fits) else ERROR
        if name == "_?._" and isinstance(field := node.args[1], Literal):
            self.calls[node] = Resolved(name, node.args)
            container = self._solution.resolve(args[0])
            container = container if types.is_optional(container) else optional_of(container)
            return self._field(node, container, str(field.value))
        if node.target is None:
            return self._overloaded(node, name, node.args, args)
        if (namespaced := f"{qualified_name(node.target)}.{name}") in self._functions:
            return self._overloaded(node, namespaced, node.args, args)
        receiver = self.visit(node.target, scope)
        return self._overloaded(node, name, [node.target, *node.args], [receiver, *args])

    def _overloaded(
        self, node: Call, name: str, operands: Sequence[Node], found: Sequence[Type]
    ) -> Type:
        if name not in self._functions:
            return self._unknown(node, "sortBy" if name.startswith("@sortBy") else name)
        is_method = len(operands) > len(node.args)
        overloads, results = self._fitting(name, is_method, tuple(found))
        if not results:
            shown = [str(self.final(part)) for part in found]
            receiver = f"{shown.pop(0)}." if is_method else ""
            applied_to = f"{receiver}({', '.join(shown)})"
            message = f"found no matching overload for '{name}' applied to '{applied_to}'"
            return self._refuse(node, message)
        self.calls[node] = Resolved(name, operands, overloads)
        return results[0] if len(set(results)) == 1 else DYN

    def _fitting(self, name: str, is_method: bool, found: tuple[Type, ...]) -> _Fits:
        """Return the overloads that take some operands, and the result of each."""
        signatures = tuple(self._functions[name])
        settled = _settled_fits(signatures, is_method, found)
        if settled is None:
            return _fits(self._solution, signatures, is_method, found)
        # Messages name variables by their numbers.
        self._solution.variables_made += settled[1]
        return settled[0]

    def _common_type(self, parts: Iterable[tuple[Node, bool]], scope: _Scope) -> Type:
        """The type of a literal's parts, each given with whether it is marked `?`."""
        common = None
        for part, is_marked in parts:
            found = self.visit(part, scope)
            if is_marked and types.is_optional(found):
                found = found.params[0]
            elif is_marked and found != DYN:
                self.issues.append(mismatch(part, optional_of(found), found))
            common = found if common is None else self._merge(common, found)
        return common or self._solution.fresh()

    def _merge(self, common: Type, found: Type) -> Type:
        return more_general(common, found) if self._solution.unify([common], [found]) else DYN

    def _comprehension(self, node: Comprehension, scope: _Scope) -> Type:
        over = self.visit(node.range, scope)
        if len(node.variables) > 1 and not self._has_two_variables:
            return self._unknown(node, node.macro)
        accumulator = self.visit(node.initial, scope)
        outer = {**scope, node.accumulator: accumulator}
        inner = outer | dict(zip(node.variables, self._entry_types(node, over), strict=False))
        for part, wanted in ((node.condition, BOOL), (node.step, accumulator)):
            self.visit(part, inner)
            self._expect(part, wanted)
        return self._solution.resolve(self.visit(node.result, outer))

    def _entry_types(self, node: Comprehension, over: Type) -> Sequence[Type]:
        over = self._solution.resolve(over)
        if over.name == "list" and len(node.variables) > 1:
            return [types.INT, *over.params]
        if over.name in ("list", "map"):
            return over.params
        if self._is_dynamic(over):
            return [DYN, DYN]
        problem = "cannot be range of a comprehension (must be list, map, or dynamic)"
        return [self._refuse(node.range, f"expression of type '{over}' {problem}")] * 2

    def _expect(self, node: Node, wanted: Type) -> bool:
        fits = self._solution.unify([wanted], [self.types[node]])
        if not fits:
            self.issues.append(mismatch(node, wanted, self.types[node]))
        return fits

    def _unknown(self, node: Node, name: str) -> Type:
        return self._refuse(node, f"undeclared reference to '{name}' (in container '')")

    def _refuse(self, node: Node, message: str) -> Type:
        self.issues.append(Issue(node.offset, message))
        return ERROR


def _fits(
    solution: Solution, signatures: Sequence[Signature], is_method: bool, found: Sequence[Type]
) -> _Fits:
    overloads, results = [], []
    for signature in signatures:
        if signature.is_method == is_method and _may_fit(found, signature.params):
            result, *params = solution.instantiate([signature.result, *signature.params])
            if solution.unify(found, params):
                overloads.append(signature)
                results.append(solution.resolve(result))
    return overloads, results


@lru_cache(maxsize=1024)
def _settled_fits(
    signatures: tuple[Signature, ...], is_method: bool, found: tuple[Type, ...]
) -> tuple[_Fits, int] | None:
    """Return a call's fits and how many variables they took, unless a type in it is open.

    Such a call is the same in every expression, and most are comparisons of strings.
    """
    if any(map(_is_open, found)):
        return None
    solution = Solution()
    fits = _fits(solution, signatures, is_method, found)
    return None if any(map(_is_open, fits[1])) else (fits, solution.variables_made)


def mismatch(node: Node, wanted: Type, found: Type) -> Issue:
    return Issue(node.offset, f"expected type '{wanted}' but found '{found}'")


def _is_open(whole: Type) -> bool:
    return whole.is_variable or any(map(_is_open, whole.params))


def _count_parts(whole: Type) -> int:
    return 1 + sum(map(_count_parts, whole.params))


def _may_fit(found: Sequence[Type], params: Sequence[Type]) -> bool:
    """A quick look at the outermost types, which rules out most overloads."""
    if len(found) != len(params):
        return False
    for arg, param in zip(found, params, strict=True):
        if arg.name != param.name and not (
            arg.is_variable or param.is_variable or arg in (DYN, ERROR, types.NULL) or param == DYN
        ):
            return False
    return True
