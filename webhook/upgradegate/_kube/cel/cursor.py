"""A place in the tokens, and the server's words for finding the wrong one there."""

from typing import NoReturn

from upgradegate._kube.cel.errors import CompileError, Issue
from upgradegate._kube.cel.lexer import END, Token, tokenize

OPERAND_KINDS = frozenset(
    {"[", "{", "(", ".", "-", "!", "quoted", "name", "integer", "double", "true", "false", "null"}
)
_OPERAND_NAMES = (
    "'[', '{', '(', ')', '.', '-', '!', '?', 'true', 'false', 'null', "
    "NUM_FLOAT, NUM_INT, NUM_UINT, STRING, BYTES, IDENTIFIER"
)


class Cursor:
    def __init__(self, source: str) -> None:
        self.source = source
        self.tokens, self.issues = tokenize(source)
        self.position = 0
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
            if self.next.kind in (OPERAND_KINDS if kind == ":" else [END]):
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
