"""A program's complaint without the values of the Secrets that it was given.

Programs quote a value whole, cut short, escaped, in base64 or as bytes, and a template can do
anything to one. So if a build has a Secret, a word is shown only if it is in no Secret, and is
either plain prose or written elsewhere in the build's files.

Any value of a chart may end up in its Secret, so all of them count. The Secrets that `valuesFrom`
and `substituteFrom` name are never given to a program.
"""

import base64
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from upgradegate._commands.validate.kustomize import values_under
from upgradegate._commands.validate.repository import folder_of, joined
from upgradegate._kube.files import InputError, read_text
from upgradegate._kube.objects import value_at

MAY_HOLD_A_SECRET = re.compile(r"""kind"?: *["']?Secret\b|\bliterals"?:""")
_MASK = "***"
_WORD = re.compile(r"[^\W_]+")
_ESCAPE = re.compile(r"\\[nrt]")
_PIECE = re.compile(r"""[^\s"'`]+""")
_PROSE = re.compile(r"([A-Z]?[a-z]+)([A-Z][a-z]+)*|[A-Z]{1,5}|(u?int|float|utf|base)\d\d?|v\d")
_TEMPLATE_FIELD = re.compile(r"<[.$][\w.]+>:?")
_COUNTS = ("line ", "column ", "index ", "status ")
_ACTION = re.compile(r"\{\{.*?\}\}", re.DOTALL)
_MESSAGE_OR_NAME = re.compile(r'\b(required|fail|include|template|define)[ (]+(printf +)?"[^"]*"')
_MAY_BE_INLINE = re.compile(r"Secret|stringData|\bdata\b")
_NOT_SECRET = ("apiVersion", "kind", "metadata", "name", "namespace", "type", "sops")
# A shorter word is part of too many others to tell anything.
_TELLING = 4


class Secrets:
    """The secret values of one build."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        """`texts` has the text of each of its files, by path."""
        self._texts = texts
        self._values: set[str] = set()
        self._has_any = False

    def add_manifests(self, paths: Iterable[str]) -> None:
        for path in paths:
            self._add_text(self._texts[path], folder_of(path))

    def add_settings(self, data: Any, folder: str = "") -> None:
        """Add the Secrets, generators and patches of Secrets that are anywhere in some data."""
        if isinstance(data, list):
            for each in data:
                self.add_settings(each, folder)
        elif isinstance(data, str) and _MAY_BE_INLINE.search(data):
            self._add_text(data, folder)
        elif isinstance(data, dict):
            kind = data.get("kind")
            # A patch with a target may be of any kind.
            has_data = "stringData" in data or {"metadata", "data"} <= data.keys()
            if kind == "Secret" or (has_data and kind != "ConfigMap" and type(kind) is not dict):
                self.add([each for key, each in data.items() if key not in _NOT_SECRET])
            if isinstance(patch := data.get("patch"), str):
                self._add_patch(patch, str(value_at(data, ["target", "kind"]) or "Secret"))
            if "value" in data and re.match("/(data|stringData)", str(data.get("path"))):
                self.add(data.get("value"))
            generators = data if kind == "SecretGenerator" else data.get("secretGenerator")
            for each in filter(None, values_under(generators, "literals")):
                self.add(_value_of(each) if isinstance(each, str) else each)
            for key in ("files", "envs", "env"):
                for name in filter(None, values_under(generators, key)):
                    self.add(self._texts.get(joined(folder, str(name).split("=", 1)[-1]), name))
            self.add_settings(list(data.values()), folder)

    def add_chart(self, files: Mapping[str, str], values: Any) -> None:
        """Add a chart's values and the text in its Secrets, if it may have one."""
        texts = {name: self._texts[path] for name, path in files.items()}
        templates = [text for text in texts.values() if MAY_HOLD_A_SECRET.search(text)]
        given = [values, *(_data(texts[name]) for name in texts if name.endswith("values.yaml"))]
        is_packed = any(name.endswith(".tgz") for name in texts)
        if not (templates or is_packed or any(each == "Secret" for each in _leaves(given))):
            return
        self.add(given)
        for text in templates:
            for body in re.findall(r"^(?:data|stringData):(.*?)(?=^\w|^---|\Z)", text, re.M | re.S):
                actions = _MESSAGE_OR_NAME.sub("", " ".join(_ACTION.findall(body)))
                self.add(re.findall(r'"(.*?)"', actions))
                self.add(re.sub(r"(?m)^ *[\w.-]+:", "", _ACTION.sub("", body)))
        if any(".Files" in text for text in templates):
            self.add([texts[e] for e in texts if not re.search(r"templates/|Chart\.|\.md$", e)])

    def add_variables(self, variables: Mapping[str, Any]) -> None:
        """Add the variables that the Secrets so far use."""
        names = re.findall(r"\$\{(\w+)", " ".join(self._values))
        for name in filter(variables.__contains__, names):
            self.add(variables[name])

    def add(self, data: Any) -> None:
        self._has_any = True
        for value in _leaves(data):
            self._values |= {value, base64.b64encode(value.encode(errors="replace")).decode()}
            with suppress(ValueError):
                self._values.add(base64.b64decode(value, validate=True).decode())

    def _add_text(self, text: str, folder: str) -> None:
        data = _data(text)
        if not isinstance(data, str):
            self.add_settings([each for each in data if each != text], folder)
        elif MAY_HOLD_A_SECRET.search(text):
            self.add(text)

    def _add_patch(self, text: str, kind: str) -> None:
        """Add what an inline patch for a kind was meant to set. Kustomize quotes a broken one."""
        if "Secret" not in kind or not _MAY_BE_INLINE.search(text):
            return
        if isinstance(documents := _data(text), str):
            self.add(text)
            return
        for each in documents:
            if isinstance(each, dict) and "data" in each and "kind" not in each:
                self.add(each["data"])

    def are_in(self, line: str) -> bool:
        return not _words(self._values).isdisjoint(_words([line]))

    def masked(self, complaint: str) -> str:
        if not self._has_any:
            return complaint
        secret, written, in_paths = map(_words, (self._values, self._texts.values(), self._texts))
        names = {path.rpartition("/")[2] for path in self._texts}

        @cache
        def is_public(word: str) -> bool:
            if (folded := word.casefold()) in secret:
                return False
            if folded in written or folded in in_paths:
                return True
            shared = (min(e, folded, key=len) for e in secret if e in folded or folded in e)
            return bool(_PROSE.fullmatch(word)) and all(len(e) < _TELLING for e in shared)

        def is_safe(piece: str, start: int) -> bool:
            words = _WORD.findall(_ESCAPE.sub(" ", piece))
            if _TEMPLATE_FIELD.fullmatch(piece) or (
                not names.isdisjoint(re.findall(r"[\w.-]+", piece))
                and all(e.isdigit() or e.casefold() in in_paths for e in words[1:])
                and "/" in piece
            ):
                return True
            if all(map(str.isdigit, words)):
                if words:
                    return piece[0].isdigit() and complaint.endswith(_COUNTS, 0, start)
                return len(piece) < 3 or not any(piece in value for value in self._values)
            return "..." not in piece and all(map(is_public, words))

        shown = _PIECE.sub(lambda e: e[0] if is_safe(e[0], e.start()) else _MASK, complaint)
        return re.sub(r"\*\*\*( \*\*\*)+", _MASK, shown)


def _data(text: str) -> list[Any] | str:
    """Return the data of each document, or the text if it does not parse."""
    try:
        return [each.data for each in read_text(text, "")]
    except InputError:
        return text


def _value_of(literal: str) -> str:
    """Return what follows the key. Padded base64 with no key only seems to have one."""
    value = literal.split("=", 1)[-1]
    return value if value.strip("=") else literal


def _leaves(data: Any) -> Iterator[str]:
    if isinstance(data, dict | list):
        for each in data.values() if isinstance(data, dict) else data:
            yield from _leaves(each)
    elif data is not None and not isinstance(data, bool):
        yield str(data)


def _words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in _WORD.findall(text.casefold())}
