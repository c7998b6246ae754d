"""Source text to a syntax tree, with macros expanded."""

import math
import sys
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NoReturn, TypeVar

from upgradegate._kube.cel.errors import CompileError, Issue
from upgradegate._kube.cel.features import GATE_FEATURES, CelFeature, CelFeatures
from upgradegate._kube.cel.lexer import END, Token, tokenize, unquote
from upgradegate._kube.cel.macros import MacroError, expand
from upgradegate._kube.cel.nodes import (
    Call,
    Element,
    Entry,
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

_OPERAND_KINDS = frozenset(
    {"[", "{", "(", ".", "-", "!", "quoted", "name", "integer", "double", "true", "false", "null"}
)
_OPERAND_NAMES = (
    "'[', '{', '(', ')', '.', '-', '!', '?', 'true', 'false', 'null', "
    "NUM_FLOAT, NUM_INT, NUM_UINT, STRING, BYTES, IDENTIFIER"
)
MAX_LENGTH = 100_000
MAX_DEPTH = 250
MAX_NODES = 500_000  # optMap repeats its target, so a short text can make a vast tree
TOO_DEEP = Issue(-1, "max recursion depth exceeded")
_NESTED_TOO_DEEPLY = Issue(-1, f"expression recursion limit exceeded: {MAX_DEPTH}")
# Python's usual 1,000 frames hold every pass over a tree of this depth, but not of MAX_DEPTH.
_USUAL_DEPTH = 50
_FRAMES_FOR_MAX_DEPTH = 4_000

RESERVED_WORDS = frozenset(
    {"as", "break", "const", "continue", "else", "false", "for", "function", "if", "import", "in"}
    | {"let", "loop", "namespace", "null", "package", "return", "true", "var", "void", "while"}
)
_KEYWORD_VALUES = {"true": True, "false": False, "null": None}
_PRECEDENCE = {
    operator: level
    for level, operators in enumerate(["||", "&&", "== != < <= > >= in", "+ -", "* / %"], 1)
    for operator in operators.split()
}
_NUMBERS = ("integer", "double")
_Part = TypeVar("_Part")


def parse(source: str, features: CelFeatures = GATE_FEATURES) -> Node:
    """The tree of an expression, shared between callers. Raises CompileError."""
    return _parse(source, CelFeature.BACKQUOTED_FIELDS in features)


@lru_cache(maxsize=4096)
def _parse(source: str, allows_backquotes: bool) -> Node:
    if len(source) > MAX_LENGTH:
        message = (
            f"expression code point size exceeds limit: size: {len(source)}, limit {MAX_LENGTH}"
        )
        raise CompileError(source, [Issue(-1, message)])
    parser = _Parser(source, allows_backquotes)
    try:
        tree = parser.whole()
    except RecursionError:
        raise CompileError(source, [_NESTED_TOO_DEEPLY]) from None
    if len(parser.tokens) > _USUAL_DEPTH and _is_too_large(tree):
        parser.issues.append(TOO_DEEP)
    if parser.issues:
        raise CompileError(source, parser.issues)
    return tree


def _is_too_large(tree: Node) -> bool:
    level, total = [tree], 0
    for depth in range(MAX_DEPTH + 1):
        if depth == _USUAL_DEPTH:
            _deepen_the_stack()
        level = [child for node in level for child in children(node)]
        total += len(level)
        if not level or total > MAX_NODES:
            break
    return bool(level)


def _deepen_the_stack() -> None:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES_FOR_MAX_DEPTH))


def _balanced(function: str, terms: Sequence[Node], offsets: Sequence[int]) -> Node:
    """A shallow tree for a long run of `&&` or of `||`."""
    if not offsets:
        return terms[0]
    middle = len(offsets) // 2
    left = _balanced(function, terms[: middle + 1], offsets[:middle])
    right = _balanced(function, terms[middle + 1 :], offsets[middle + 1 :])
    return Call(offsets[middle], function, [left, right])


class _Parser:
    def __init__(self, source: str, allows_backquotes: bool) -> None:
        self._allows_backquotes = allows_backquotes
        self.source = source
        self.tokens, self.issues = tokenize(source)
        self.position = self.depth = 0
        self.next = self.tokens[0]

    def peek(self) -> Token:
        return self.tokens[min(self.position + 1, len(self.tokens) - 1)]

    def take(self) -> Token:
        token = self.next
        self.position += 1
        self.next = self.tokens[self.position]
        return token

    def accept(self, kind: str) -> bool:
        return self.next.kind == kind and bool(self.take())

    def expect(self, kind: str) -> Token:
        if self.next.kind != kind:
            wanted = "IDENTIFIER" if kind == "name" else f"'{kind}'"
            if self.next.kind in (_OPERAND_KINDS if kind == ":" else [END]):
                self.fail(f"missing {wanted} at '{self.next.text}'")
            self.unexpected(wanted, would_fit=self.peek().kind == kind)
        return self.take()

    def unexpected(self, wanted: str, *, would_fit: bool) -> NoReturn:
        """Refuse the next token, as extraneous if the one after it would fit."""
        adjective = "extraneous" if would_fit else "mismatched"
        self.fail(f"{adjective} input '{self.next.text}' expecting {wanted}")

    def fail(self, message: str) -> NoReturn:
        issue = Issue(self.next.offset, f"Syntax error: {message}")
        raise CompileError(self.source, [*self.issues, issue])

    def operand_names(self) -> str:
        """What could have come next. That includes `)` in an empty call and `?` in an index."""
        kinds = [token.kind for token in self.tokens[: self.position][-2:]]
        names = _OPERAND_NAMES
        if kinds != ["name", "("]:
            names = names.replace("')', ", "")
        if kinds not in (["name", "["], [")", "["], ["]", "["]):
            names = names.replace("'?', ", "")
        return f"{{{names}}}"

    def whole(self) -> Node:
        tree = self.expression()
        if self.next.kind != END:
            self.unexpected(END, would_fit=self.peek().kind == END)
        return tree

    def expression(self) -> Node:
        self.depth += 1
        if self.depth == _USUAL_DEPTH:
            _deepen_the_stack()
        elif self.depth > MAX_DEPTH:
            raise CompileError(self.source, [_NESTED_TOO_DEEPLY])
        node = self.binary(1)
        if self.next.kind == "?":
            offset = self.take().offset
            if_true = self.binary(1)
            self.expect(":")
            node = Call(offset, "_?_:_", [node, if_true, self.expression()])
        self.depth -= 1
        return node

    def binary(self, lowest: int) -> Node:
        left = self.unary()
        while (level := _PRECEDENCE.get(self.next.kind, 0)) >= lowest:
            operator = self.next.kind
            terms = [left]
            offsets: list[int] = []
            while self.next.kind == operator and (not offsets or operator in ("&&", "||")):
                offsets.append(self.take().offset)
                terms.append(self.binary(level + 1))
            left = _balanced("@in" if operator == "in" else f"_{operator}_", terms, offsets)
        return left

    def unary(self) -> Node:
        first, count = self.next, 0
        if first.kind == "!" or (first.kind == "-" and self.peek().kind not in _NUMBERS):
            while self.accept(first.kind):
                count += 1
        operand = self.suffixes(self.primary())
        return Call(first.offset, f"{first.kind}_", [operand]) if count % 2 else operand

    def suffixes(self, node: Node) -> Node:
        while True:
            token = self.next
            if token.kind == ".":
                node = self.selection(node)
            elif token.kind == "[":
                self.take()
                function = "_[?_]" if self.accept("?") else "_[_]"
                node = Call(token.offset, function, [node, self.expression()])
                self.expect("]")
            elif token.kind == "{" and (name := qualified_name(node)):
                self.take()
                node = MessageLiteral(token.offset, name, self.parts(self.field, "}"))
            else:
                return node

    def selection(self, operand: Node) -> Node:
        dot = self.take()
        optional = self.accept("?")
        if self.next.kind == "backquoted":
            if not self._allows_backquotes or self.peek().kind == "(":
                self.issues.append(Issue(self.next.offset, "unsupported syntax: '`'"))
        elif self.next.kind != "name":
            seen = ".?" if optional else "."
            self.fail(f"no viable alternative at input '{seen}{self.next.text.removesuffix(END)}'")
        field = self.take()
        name = field.text.strip("`")
        if optional:
            return Call(dot.offset, "_?._", [operand, Literal(field.offset, name)])
        if self.next.kind == "(":
            return self.call(name, operand)
        return Select(dot.offset, operand, name)

    def primary(self) -> Node:
        token = self.next
        if token.kind in ("name", "."):
            return self.name()
        if token.kind in _NUMBERS or (token.kind == "-" and self.peek().kind in _NUMBERS):
            return self.number()
        if token.kind not in _OPERAND_KINDS or token.kind in ("-", "!"):
            self.unexpected(self.operand_names(), would_fit=self.peek().kind in _OPERAND_KINDS)
        self.take()
        if token.kind == "(":
            inner = self.expression()
            self.expect(")")
            return inner
        if token.kind == "[":
            return ListLiteral(token.offset, self.parts(self.element, "]"))
        if token.kind == "{":
            return MapLiteral(token.offset, self.parts(self.entry, "}"))
        if token.kind == "quoted":
            return self.quoted(token)
        return Literal(token.offset, _KEYWORD_VALUES[token.kind])

    def name(self) -> Node:
        self.accept(".")  # names the root scope, and there is no other
        if self.next.kind != "name":
            self.fail(f"no viable alternative at input '.{self.next.text.removesuffix(END)}'")
        token = self.take()
        if token.text in RESERVED_WORDS:
            self.issues.append(Issue(token.offset, f"reserved identifier: {token.text}"))
        if self.next.kind == "(":
            return self.call(token.text, None)
        return Ident(token.offset, token.text)

    def call(self, function: str, target: Node | None) -> Node:
        offset = self.take().offset
        args = [] if self.next.kind == ")" else [self.expression()]
        while args and self.accept(","):
            args.append(self.expression())
        self.expect(")")
        call = Call(offset, function, args, target)
        try:
            return expand(call)
        except MacroError as error:
            self.issues.append(Issue(error.offset, str(error)))
            return call

    def parts(self, read: Callable[[bool], _Part], bracket: str) -> list[_Part]:
        """A literal's parts up to its closing bracket. `read` is told whether one is marked `?`."""
        parts = []
        while self.next.kind not in (bracket, ","):
            parts.append(read(self.accept("?")))
            if not self.accept(","):
                break
        if not parts:
            self.accept(",")
        if not self.accept(bracket):
            self.unexpected(f"{{'{bracket}', ','}}", would_fit=self.peek().kind in (bracket, ","))
        return parts

    def element(self, optional: bool) -> Element:
        return Element(self.expression(), optional)

    def entry(self, optional: bool, key: Node | None = None) -> Entry:
        key = key or self.expression()
        return Entry(self.expect(":").offset, key, self.expression(), optional)

    def field(self, optional: bool) -> Entry:
        return self.entry(optional, Literal(self.next.offset, self.expect("name").text))

    def number(self) -> Node:
        offset = self.next.offset
        sign = -1 if self.accept("-") else 1
        token = self.take()
        value: float
        if token.kind == "double":
            name, value = "double", sign * float(token.text)
            fits = math.isfinite(value)
        else:
            digits = token.text.rstrip("uU")
            base = 16 if "x" in digits else 10
            value = sign * int(digits.lstrip("0x")[:30] or "0", base)
            name, fits = "int", -(2**63) <= value < 2**63
            if digits != token.text:
                if sign < 0:
                    return Call(offset, "-_", [Literal(token.offset, UInt(-value))])
                name, fits, value = "uint", value < 2**64, UInt(value)
        if not fits:
            self.issues.append(Issue(offset, f"invalid {name} literal"))
        return Literal(offset, value)

    def quoted(self, token: Token) -> Node:
        try:
            return Literal(token.offset, unquote(token.text))
        except ValueError as error:
            self.issues.append(Issue(token.offset, str(error)))
            return Literal(token.offset, "")
