"""A syntax tree to nested closures, which can reach nothing but their frame and the library."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from operator import itemgetter
from typing import Any

from upgradegate._kube.cel import access, calls, comprehensions, logic
from upgradegate._kube.cel.cost import COST_LIMIT, FIRST_LOCAL, NEW_LIST, NEW_MAP, Step
from upgradegate._kube.cel.errors import EvaluationError, Issue
from upgradegate._kube.cel.features import GATE_FEATURES, CelFeatures
from upgradegate._kube.cel.library import NAMESPACES, find_function, find_overloads
from upgradegate._kube.cel.logic import Branch
from upgradegate._kube.cel.macros import bind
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
    qualified_name,
)
from upgradegate._kube.cel.values import TYPES

CONVERSIONS = frozenset(
    {"bool", "bytes", "double", "duration", "dyn", "int", "string", "timestamp", "type", "uint"}
)
_ACCESSORS = ("_[_]", "_[?_]", "_?._")


class Compiler:
    """Compiles one expression, and adds up the cost that does not depend on the data."""

    def __init__(
        self,
        variables: Collection[str],
        parameters: Sequence[str] = (),
        zeros: Mapping[int, Any] | None = None,
        features: CelFeatures = GATE_FEATURES,
        functions: Mapping[str, calls.HostFunction] | None = None,
    ) -> None:
        self.issues: list[Issue] = []
        self.slots_used: set[int] = set()
        self.names_used: set[str] = set()
        self.local_count = len(parameters)
        self._variables = variables
        self._features = features
        self._functions = functions or {}
        self._zeros = zeros or {}
        self._locals = list(parameters)
        self._constants: dict[Step, Any] = {}
        self._cost = 0

    def branch(self, node: Node, discount: int = 0) -> Branch:
        """A step, with the fixed cost of running it kept apart from that of its parent."""
        outer_cost, self._cost = self._cost, 0
        step = self._step(node)
        cost, self._cost = self._cost, outer_cost
        return step, max(cost - discount, 0)

    def _step(self, node: Node) -> Step:
        match node:
            case Ident() | Select():
                return self._selection(node)
            case Call():
                return self._call(node)
            case Literal():
                return self._constant(node.value)
            case Comprehension():
                return self._comprehension(node)
            case ListLiteral():
                elements = [self._element(*element) for element in node.elements]
                return self._folded(access.build_list(elements), elements, NEW_LIST)
            case MapLiteral():
                entries = [
                    (self._step(entry.key), self._element(entry.value, entry.optional))
                    for entry in node.entries
                ]
                parts = [step for entry in entries for step in entry]
                return self._folded(access.build_map(entries), parts, NEW_MAP)
            case MessageLiteral():
                return self._undeclared(node, node.name)

    def _element(self, node: Node, optional: bool) -> Step:
        return access.unwrapped(self._step(node)) if optional else self._step(node)

    def _constant(self, value: Any) -> Step:
        step = access.constant(value)
        self._constants[step] = value
        return step

    def _folded(self, step: Step, parts: Sequence[Step], cost: int) -> Step:
        """The step's value if its parts are constant. The server does not charge for those."""
        if all(part in self._constants for part in parts):
            with suppress(EvaluationError):
                return self._constant(step([COST_LIMIT]))
        self._cost += cost
        return step

    def _selection(self, node: Ident | Select) -> Step:
        if isinstance(node, Select) and node.test_only:
            return access.has(self._container(node.operand), node.field)
        fields: list[str] = []
        root: Node = node
        while isinstance(root, Select) and not root.test_only:
            fields.insert(0, root.field)
            root = root.operand
        if isinstance(root, Ident):
            step, fields = self._name(root, fields)
        else:
            step = self._container(root)
        self._cost += len(fields)
        return access.select(step, fields) if fields else step

    def _name(self, root: Ident, fields: list[str]) -> tuple[Step, list[str]]:
        """The longest declared name that starts the selection, and the fields after it."""
        if root.name in self._locals:
            self._cost += 1
            return self._local(root.name), fields
        for count in range(len(fields), -1, -1):
            name = ".".join([root.name, *fields[:count]])
            if name in self._variables:
                self._cost += 1
                self.names_used.add(name)
                return access.variable(name), fields[count:]
            if name in TYPES:
                return self._constant(TYPES[name]), fields[count:]
        return self._undeclared(root, root.name), []

    def _local(self, name: str) -> Step:
        innermost = len(self._locals) - 1 - self._locals[::-1].index(name)
        self.slots_used.add(innermost)
        return itemgetter(FIRST_LOCAL + innermost)

    def _container(self, node: Node) -> Step:
        """What a selection or an index looks into. Reading a computed one costs extra."""
        is_choice = isinstance(node, Call) and node.function == "_?_:_"
        self._cost += not (is_choice or _is_reference(node))
        return self._step(node)

    def _call(self, node: Call) -> Step:
        if node.target is None:
            return self._operator(node) or self._function(node, node.function, node.args, False)
        namespace = qualified_name(node.target)
        name = f"{namespace}.{node.function}"
        if name in self._functions:
            return self._host_function(node, name)
        if namespace in NAMESPACES and find_overloads(name):
            return self._function(node, name, node.args, False)
        match namespace, node.function, node.args:
            case "cel", "bind", [Ident(name=name), value, body]:
                return self._step(bind(node.offset, name, value, body))
            case _, "or" | "orValue", [alternative]:
                optional, unwrap = self._step(node.target), node.function == "orValue"
                return logic.fallback(optional, self.branch(alternative), unwrap=unwrap)
        return self._function(node, node.function, [node.target, *node.args], True)

    def _operator(self, node: Call) -> Step | None:
        """A step for an operator that is more than a library function."""
        name, args = node.function, node.args
        match name:
            case "_&&_" | "_||_":
                terms = [self.branch(term) for term in _terms(node, name)]
                return logic.junction(terms, decisive=name == "_||_")
            case "!_":
                self._cost += 1
                if isinstance(test := args[0], Select) and test.test_only:
                    return access.has(self._container(test.operand), test.field, wanted=False)
                return logic.negation(self._step(args[0]))
            case "_?_:_":
                if_true, if_false = (self.branch(arg, _is_reference(arg)) for arg in args[1:])
                return logic.conditional(self._step(args[0]), if_true, if_false)
            case "_==_" | "_!=_":
                return self._equality(*args, wanted=name == "_==_")
            case "@in":
                return self._membership(*args)
            case _ if name in _ACCESSORS:
                container = self._container(args[0])
                key, key_cost = self.branch(args[1], _is_reference(args[1]))
                self._cost += key_cost + 1
                return access.index(container, key, optional=name != "_[_]")
        return None

    def _equality(self, left: Node, right: Node, *, wanted: bool) -> Step:
        for operand, other in ((left, right), (right, left)):
            if isinstance(other, Literal) and isinstance(other.value, str):
                return logic.text_equality(self._step(operand), other.value, wanted=wanted)
        return logic.equality(self._step(left), self._step(right), wanted=wanted)

    def _membership(self, item: Node, container: Node) -> Step:
        needle, haystack = self._step(item), self._step(container)
        items = self._constants.get(haystack)
        if isinstance(items, list) and all(isinstance(x, str | int | float) for x in items):
            return logic.membership(needle, items)
        function = find_function("@in", 2, False, self._features)
        assert function is not None
        self._cost += 1
        return calls.call(function, [needle, haystack])

    def _function(self, node: Call, name: str, args: Sequence[Node], is_method: bool) -> Step:
        steps = [self._step(arg) for arg in args]
        function = find_function(name, len(args), is_method, self._features)
        if function is None:
            if find_overloads(name):
                return self._refuse(node, f"found no matching overload for '{name}'")
            return self._undeclared(node, name)
        if name == "dyn":
            self._cost += steps[0] not in self._constants
            return steps[0]
        if name in CONVERSIONS:
            return self._folded(calls.call(function, steps), steps, 1)
        self._cost += 1
        if name == "sum" and node.offset in self._zeros:
            return calls.sum_from(self._zeros[node.offset], function, *steps)
        if len(steps) == 2 and steps[1] in self._constants:
            return calls.with_constant(function, steps[0], self._constants[steps[1]])
        return calls.call(function, steps)

    def _host_function(self, node: Call, name: str) -> Step:
        function = self._functions[name]
        if len(node.args) != function.arity:
            return self._refuse(node, f"'{name}' takes {function.arity} argument(s)")
        self.names_used.add(name)
        return calls.call_host(name, function, [self._step(arg) for arg in node.args])

    def _comprehension(self, node: Comprehension) -> Step:
        slot = FIRST_LOCAL + len(self._locals)
        if node.macro == "bind":
            value = self._step(node.initial)
            with self._scope([node.accumulator]):
                return comprehensions.binding(slot, value, self._step(node.result))
        target = slot if len(node.variables) == 1 else slice(slot, slot + 2)
        loop = comprehensions.Loop(self._step(node.range), target)
        self._cost += 2 if node.macro == "exists_one" else 1
        with self._scope(node.variables):
            predicate = self.branch(node.predicate) if node.predicate else None
            transform = self.branch(node.transform) if node.transform else None
        if transform is None:
            assert predicate is not None
            if node.macro == "exists_one":
                return comprehensions.exists_one(loop, predicate)
            return comprehensions.quantifier(loop, predicate, decisive=node.macro == "exists")
        if node.macro.startswith("transformMap"):
            key = itemgetter(slot) if node.macro == "transformMap" else None
            return comprehensions.collect_map(loop, predicate, transform, key)
        step, cost = transform
        cost += 0 if step in self._constants else NEW_LIST  # the server appends a list of one
        return comprehensions.collect_list(loop, predicate, (step, cost))

    @contextmanager
    def _scope(self, names: Sequence[str]) -> Iterator[None]:
        self._locals += names
        self.local_count = max(self.local_count, len(self._locals))
        yield
        del self._locals[-len(names) :]

    def _undeclared(self, node: Node, name: str) -> Step:
        return self._refuse(node, f"undeclared reference to '{name}' (in container '')")

    def _refuse(self, node: Node, message: str) -> Step:
        """Note the issue and carry on, so that the others are found too."""
        self.issues.append(Issue(node.offset, message))
        return access.constant(None)


def _terms(node: Node, operator: str) -> list[Node]:
    if isinstance(node, Call) and node.function == operator:
        return [term for arg in node.args for term in _terms(arg, operator)]
    return [node]


def _is_reference(node: Node) -> bool:
    """Whether the server follows the node as a path, paying only once for the whole of it."""
    if isinstance(node, Call):
        return node.function in _ACCESSORS
    return isinstance(node, Ident) or (isinstance(node, Select) and not node.test_only)
