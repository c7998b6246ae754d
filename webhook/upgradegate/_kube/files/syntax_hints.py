"""The likely cause of a syntax error, where the parser's own words would not name it."""

import re

from upgradegate._kube.files.source import Position, Source

NO_BREAK_SPACE = "\u00a0"
NO_BREAK_SPACE_HINT = "the line has a no-break space (U+00A0), where YAML needs a plain one"
# Where YAML needs a plain space: in the indentation, or after a colon or a dash.
_MISPLACED_SPACE = r"(?m)^[ -]*\u00a0|:\u00a0"
_FENCE = r"(?m)^(```|~~~)"
# Strings and YAML's comments are matched too, so that a `//` inside one is passed over.
_JSON_TOKEN = r'"(?:[^"\\\n]|\\.)*"?|#.*|(?P<comment>(?<![^\s,{}\[\]"\d])/[/*])'


def syntax_hint(source: Source, position: Position) -> str:
    """Return the likely cause of a syntax error as the end of a message, or ""."""
    line = source.line(position.line)
    if fence := re.search(_FENCE, source.text):
        return f"; {_line_of(source, fence)} is a Markdown code fence, which must be removed"
    if comment := json_comment(source):
        return f"; line {comment.line} has a comment, which JSON does not allow"
    if line.lstrip(" ").startswith("\t"):
        return "; the line is indented with a tab, and YAML needs spaces"
    if "{{" in line or "{%" in line:
        return "; if this is a template, render it first"
    if NO_BREAK_SPACE in line:
        return f"; {NO_BREAK_SPACE_HINT}"
    if space := re.search(_MISPLACED_SPACE, source.text):
        return f"; {_line_of(source, space)} has a no-break space (U+00A0)"
    return ""


def json_comment(source: Source) -> Position | None:
    """The first comment of a text that opens as JSON, or with such a comment."""
    if re.match(r'\s*(/[/*]|\{\s*["/])', source.text):
        for token in re.finditer(_JSON_TOKEN, source.text):
            if token["comment"]:
                return Position.after(source.text[: token.start()])
    return None


def _line_of(source: Source, found: re.Match[str]) -> str:
    return f"line {Position.after(source.text[: found.start()]).line}"
