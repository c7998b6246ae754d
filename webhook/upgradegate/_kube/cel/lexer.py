"""Source text to tokens, and the values of quoted literals."""

import re
from typing import NamedTuple

from upgradegate._kube.cel.errors import Issue

END = "<EOF>"


class Token(NamedTuple):
    kind: str  # a group of _TOKEN; for punctuation and keywords, the text itself
    text: str
    offset: int


_ESCAPE = (
    r"""\\(?:[abfnrtv"'\\?`]|[0-3][0-7]{2}|[xX][0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})"""
)
_QUOTED = "|".join(
    [
        *(rf"[rR]{q * 3}.*?{q * 3}|[rR]{q}[^{q}\n\r]*{q}" for q in "'\""),
        *(rf"{q * 3}(?:{_ESCAPE}|[^\\])*?{q * 3}" for q in "'\""),
        *(rf"{q}(?:[^\\{q}\n\r]++|{_ESCAPE})*+{q}" for q in "'\""),
    ]
)
_TOKEN = re.compile(
    rf"""(?:[ \t\r\n\f]+|//[^\n]*)*+(?:
      (?P<quoted>[bB]?(?:{_QUOTED}))
    | (?P<fixed>(?:true|false|null|in)\b|[=!<>]=|&&|\|\||[-+*/%!<>?:,()\[\]{{}}]|\.(?!\d))
    | (?P<name>[A-Za-z_]\w*)
    | (?P<double>\d*\.\d+(?:[eE][-+]?\d+)?|\d+[eE][-+]?\d+)
    | (?P<integer>(?:0x[0-9a-fA-F]+|\d+)[uU]?)
    | (?P<backquoted>`[\w./ -]+`)
    | (?P<end>\Z)
    | (?P<stray>(?:[=&|]|`[\w./ -]*|"[^\\"\n\r]*\\?|'[^\\'\n\r]*\\?).?|.)
    )""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))


def tokenize(source: str) -> tuple[list[Token], list[Issue]]:
    """The tokens, closed by END, and a complaint for each stretch of text that is none."""
    tokens, issues = [], []
    for match in _TOKEN.finditer(source):
        kind = str(match.lastgroup)
        text, offset = match[kind], match.start(kind)
        if kind == "end":
            break
        if kind == "stray":
            issues.append(Issue(offset, f"Syntax error: token recognition error at: '{text}'"))
        else:
            tokens.append(Token(text if kind == "fixed" else kind, text, offset))
    tokens.append(Token(END, END, len(source)))
    return tokens, issues


def unquote(literal: str) -> str | bytes:
    """The value of a `quoted` token. Raises ValueError for an escape that names nothing."""
    body = literal.lstrip("bBrR")
    prefix = literal[: -len(body)].lower()
    quotes = 3 if body[:3] in ("'''", '"""') else 1
    body = body[quotes:-quotes].replace("\r\n", "\n").replace("\r", "\n")
    is_bytes = "b" in prefix
    if is_bytes:
        body = body.encode().decode("latin-1")
    if "r" not in prefix and "\\" in body:
        body = re.sub(_ESCAPE, lambda escape: _unescape(escape[0][1:], is_bytes), body)
    return body.encode("latin-1") if is_bytes else body


def _unescape(escape: str, is_bytes: bool) -> str:
    if len(escape) == 1:
        return _CONTROLS.get(escape, escape)
    if is_bytes and escape[0] in "uU":
        raise ValueError("unable to unescape string")
    code = int(escape, 8) if escape[0].isdigit() else int(escape[1:], 16)
    if code > 0x10FFFF or 0xD800 <= code <= 0xDFFF:
        raise ValueError("invalid unicode code point")
    return chr(code)
