"""Just enough of protobuf's text format to read the conformance files."""

import codecs
import re
from collections import defaultdict

_TOKEN = re.compile(
    r"""\#[^\n]*|("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\[[\w./]+\]|[-+\w.]+|[{}])""", re.DOTALL
)


def read_message(text):
    """A message as a dict of lists. Quoted values are bytes, and bare ones are text."""
    tokens = [token for token in _TOKEN.findall(text) if token]
    return _message(tokens[::-1])


def _message(stack):
    fields = defaultdict(list)
    while stack and (name := stack.pop()) != "}":
        fields[name].append(_value(stack))
    return dict(fields)


def _value(stack):
    if stack[-1][0] not in "\"'":
        token = stack.pop()
        return _message(stack) if token == "{" else token
    value = b""
    while stack and stack[-1][0] in "\"'":
        value += re.sub(
            rb"\\(?:[0-7]{1,3}|x\w{2}|u\w{4}|U\w{8}|.)", _escape, stack.pop()[1:-1].encode()
        )
    return value


def _escape(match):
    if match[0] == b"\\?":
        return b"?"
    character = codecs.decode(match[0], "unicode_escape")
    return character.encode("utf-8" if match[0][1:2] in b"uU" else "latin-1")
