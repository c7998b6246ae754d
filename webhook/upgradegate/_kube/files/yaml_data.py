"""Plain data straight from libyaml's events, without PyYAML's node tree in between.

PyYAML reads scalars differently from kubectl, and refuses an anchor that is defined again.
"""

import re
from collections.abc import Callable, Iterator
from itertools import chain, repeat, starmap
from typing import Any

import yaml
from yaml import AliasEvent, MappingEndEvent, MappingStartEvent, ScalarEvent, SequenceEndEvent

from upgradegate._kube.files.scalars import (
    DATE,
    KEYWORDS,
    NUMBER_STARTS,
    OLD_BOOLEANS,
    Scalar,
    key_text,
    plain_scalar,
    tagged_scalar,
)
from upgradegate._kube.files.source import MAX_DEPTH, InputError, Position, Source
from upgradegate._kube.files.syntax_hints import syntax_hint
from upgradegate._kube.objects import JsonObject

# More than the server takes in one request.
MAX_ALIAS_EXPANSION = 4 * 2**20
TOO_DEEP = f"values are nested deeper than the limit of {MAX_DEPTH} levels"
# A value takes up to 300 bytes once its place is known. 32 MiB of real objects have fewer.
MAX_EVENTS = 2_500_000


_DIRECTIVE = "a directive such as %YAML at the top of a file; remove it"
_ESCAPED_SLASH = "\\/ between double quotes; write / alone"
_QUESTION_MARK = "an unquoted ? between brackets or braces; quote the value"

_BACKSLASH_PAIR = r"\\[\\'/]"
# A backslash is among these because an escaped quote leaves its text open.
_BEFORE_OPEN_QUOTE = " \t\r\n\x85\u2028\u2029[{,:?\\"
# A noncharacter, which Unicode reserves for a program's own use.
_PLACEHOLDER = "\ufdd0"

_Listener = Callable[[ScalarEvent], None]


class _TooManyValues(yaml.MarkedYAMLError):
    pass


def mark_position(mark: Any) -> Position:
    return Position(mark.line + 1, mark.column + 1)


def scalar_value(event: ScalarEvent) -> Scalar:
    if event.tag:
        return tagged_scalar(event.value, event.tag)
    return event.value if event.style else plain_scalar(event.value)


def is_merge_key(event: Any) -> bool:
    return type(event) is ScalarEvent and event.value == "<<" and not event.style


def depth_of(value: object) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    return 1 + max(map(depth_of, value), default=0) if isinstance(value, list) else 0


def yaml_documents(source: Source) -> Iterator[tuple[Any, bool, bool, InputError | None]]:
    """Yield each document's data, and what `Document` keeps of its text."""
    slashes: list[ScalarEvent] = []
    next_event = event_reader(source.text, slashes.append)
    # Nearly every key is a word that stands for itself, and a large file has few of them.
    words: dict[str, str] = {}
    try:
        is_first = True
        while event := next_event():
            if type(event) is yaml.DocumentStartEvent:
                builder = _DataBuilder(source.name, next_event, words)
                if is_first and (event.version or event.tags):
                    builder.note_for_go_yaml(event, _DIRECTIVE)
                data = builder.value(next_event(), 0)
                if slashes:
                    builder.note_for_go_yaml(slashes[0], _ESCAPED_SLASH)
                    slashes.clear()
                yield data, builder.repeats_a_key, builder.has_a_loose_scalar, builder.go_yaml_error
                is_first = False
    except _TooManyValues as error:
        cause = f"the file has more than the limit of {MAX_EVENTS:,} keys and values"
        raise InputError(source.name, cause, mark_position(error.problem_mark)) from None
    except yaml.MarkedYAMLError as error:
        cause = f"invalid YAML: {error.problem}"
        if error.context_mark:
            cause += f", {error.context} that starts on line {error.context_mark.line + 1}"
        position = mark_position(error.problem_mark)
        cause += syntax_hint(source, position)
        raise InputError(source.name, cause, position) from error
    except yaml.reader.ReaderError as error:
        before = source.text.encode()[: error.position].decode(errors="ignore")
        cause = f"the file is not UTF-8 text that YAML allows: {error.reason}"
        raise InputError(source.name, cause, Position.after(before)) from error


class _DataBuilder:
    """Builds one document. An alias shares its anchor's data, so readers must not change it."""

    def __init__(self, file: str, next_event: Callable[[], Any], words: dict[str, str]) -> None:
        self.repeats_a_key = self.has_a_loose_scalar = False
        self.go_yaml_error: InputError | None = None
        self._file = file
        self._next_event = self._parse = next_event
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._expansion = 0
        self._words = words

    def value(self, event: Any, depth: int) -> Any:
        kind = type(event)
        if kind is AliasEvent:
            return self._alias(event, depth)
        expansion_before = self._expansion
        value: Any
        if kind is ScalarEvent:
            try:
                value, last = scalar_value(event), event
            except ValueError as error:
                raise self._error(event, str(error)) from error
            if event.value in OLD_BOOLEANS or (type(value) is str and DATE.fullmatch(value)):
                self.has_a_loose_scalar = True
        elif depth >= MAX_DEPTH:
            raise self._error(event, TOO_DEEP)
        else:
            outer = self._next_event
            if event.flow_style:
                self._next_event = self._next_in_flow
            if kind is MappingStartEvent:
                value, last = self._mapping(depth + 1)
            else:
                value = []
                while type(last := self._next_event()) is not SequenceEndEvent:
                    value.append(self.value(last, depth + 1))
            self._next_event = outer
        if event.anchor:
            written = last.end_mark.index - event.start_mark.index
            self._anchors[event.anchor] = value, written + self._expansion - expansion_before
        return value

    def _next_in_flow(self) -> Any:
        event = self._parse()
        if type(event) is ScalarEvent and not event.style and "?" in event.value:
            self.note_for_go_yaml(event, _QUESTION_MARK)
        return event

    def note_for_go_yaml(self, event: Any, spelling: str) -> None:
        cause = f"invalid YAML for kubectl, Kustomize and Helm: {spelling}"
        self.go_yaml_error = self.go_yaml_error or self._error(event, cause)

    def _mapping(self, depth: int) -> tuple[JsonObject, Any]:
        mapping: JsonObject = {}
        merged: set[str] = set()
        next_event, value, words = self._next_event, self.value, self._words
        while type(event := next_event()) is not MappingEndEvent:
            is_bare = type(event) is ScalarEvent and not (event.anchor or event.tag)
            if not (is_bare and (key := words.get(event.value))):
                key = self._key(event, depth)
                if is_merge_key(event) and key == "<<":
                    merged |= self._merge(mapping, value(next_event(), depth), event)
                    continue
            if key in mapping:
                self.repeats_a_key |= key not in merged
                merged.discard(key)
            event = next_event()
            kind = type(event)
            if kind is ScalarEvent and not (event.anchor or event.tag):
                text = event.value
                if event.style or (text[:1] not in NUMBER_STARTS and text not in KEYWORDS):
                    mapping[key] = text
                    continue
            elif (
                kind is MappingStartEvent
                and not (event.anchor or event.flow_style)
                and depth < MAX_DEPTH
            ):
                mapping[key] = self._mapping(depth + 1)[0]
                continue
            mapping[key] = value(event, depth)
        return mapping, event

    def _key(self, event: Any, depth: int) -> str:
        if type(event) is ScalarEvent and not (event.anchor or event.tag):
            word: str = event.value
            if word[:1].isalpha() and word not in KEYWORDS:
                return self._words.setdefault(word, word)
        key = self.value(event, depth)
        try:
            return key_text(key)
        except ValueError as error:
            raise self._error(event, str(error)) from error

    def _merge(self, mapping: JsonObject, merged: object, event: Any) -> set[str]:
        """Apply a `<<` key, and return the keys that it set.

        As in go-yaml, a merge overwrites the keys above it, and its first mapping wins.
        """
        keys: set[str] = set()
        for entries in reversed(merged) if isinstance(merged, list) else [merged]:
            if not isinstance(entries, dict):
                raise self._error(event, "<< merges a mapping or a list of mappings")
            mapping.update(entries)
            keys.update(entries)
        return keys

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            cause = f"no complete anchor &{event.anchor} comes before this alias; quote it if text"
            raise self._error(event, cause)
        value, size = self._anchors[event.anchor]
        self._expansion += size
        if self._expansion > MAX_ALIAS_EXPANSION:
            limit = MAX_ALIAS_EXPANSION // 2**20
            raise self._error(event, f"aliases expand the document past the limit of {limit} MiB")
        if depth + depth_of(value) > MAX_DEPTH:
            raise self._error(event, TOO_DEEP)
        return value

    def _error(self, event: Any, cause: str) -> InputError:
        return InputError(self._file, cause, mark_position(event.start_mark))


def event_reader(text: str, on_slash: _Listener = lambda _: None) -> Callable[[], Any]:
    """A function that returns the next event, or None at the end.

    `on_slash` is told of each scalar that escapes a slash.
    """
    next_event = _parser(text, on_slash)
    # No character gives more than four events.
    if len(text) * 4 < MAX_EVENTS:
        return next_event

    def refuse() -> Any:
        if event := next_event():
            raise _TooManyValues(problem_mark=event.start_mark)

    return chain(starmap(next_event, repeat((), MAX_EVENTS)), starmap(refuse, repeat(()))).__next__


def _parser(text: str, on_slash: _Listener) -> Callable[[], Any]:
    """Return libyaml's `get_event` for a text.

    Between double quotes, only go-yaml reads `\\'` and only libyaml reads `\\/`. Only the parser
    knows the quoting, so one placeholder character replaces the backslash until then.
    """
    if not _may_have_an_odd_escape(text) or _PLACEHOLDER in text:
        return yaml.CBaseLoader(text).get_event
    next_event = yaml.CBaseLoader(re.sub(_BACKSLASH_PAIR, _hide_backslash, text)).get_event

    def next_restored() -> Any:
        event = next_event()
        if type(event) is yaml.ScalarEvent and _PLACEHOLDER in event.value:
            if event.style == '"' and f"{_PLACEHOLDER}/" in event.value:
                on_slash(event)
            event.value = event.value.replace(_PLACEHOLDER, "" if event.style == '"' else "\\")
        return event

    return next_restored


def _may_have_an_odd_escape(text: str) -> bool:
    """Unquoted patterns often have `\\/`, so one counts only if the last quote may open a text."""
    *before_slashes, _ = text.split("\\/")
    before_quotes = (each.rpartition('"')[0] for each in before_slashes if '"' in each)
    return "\\'" in text or any(each[-1:] in _BEFORE_OPEN_QUOTE for each in before_quotes)


def _hide_backslash(pair: re.Match[str]) -> str:
    return pair[0] if pair[0] == "\\\\" else _PLACEHOLDER + pair[0][1]
