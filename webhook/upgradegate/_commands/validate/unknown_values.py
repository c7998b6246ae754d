"""Values that no server sees as they are written: those that SOPS encrypted, and `${VAR}`.

Such a value is marked and not guessed, as a made-up one could break a rule that the real one keeps.
To CEL it is unreadable, so only the rules that need it give no answer. The limits are these:

- A failed rule is not reported if its object has an unknown key, or if it ends in an error beside
  an unknown value.
- If the schema gives an unknown value no type, a rule that compares its whole parent with `oldSelf`
  compares the text.
"""

import re
from collections.abc import Callable
from typing import NamedTuple, Self

import orjson

from upgradegate._kube.files import Document
from upgradegate._kube.objects import DataPath, JsonObject, deep_copy, value_at
from upgradegate._schema.errors import ROOT, Reason, Violation
from upgradegate._schema.outcome import WriteResult
from upgradegate._schema.unknown import IsUnknown, is_about_unknown, marked, unknown_places

# `$${VAR}` is how to write those characters themselves.
_VARIABLE = r"(?<!\$)\$\{#?[A-Za-z_][^{}]*[{}]"
_VAULT_PLACEHOLDER = "<path:[^<>#]+#[^<>]+>"
_QUANTITY = r"[0-9]+(\.[0-9]+)?[a-zA-Z]{0,2}"
LEFT_TO_UNKNOWN = "LeftToUnknown"
GIT_CRYPT = "\0GITCRYPT\0"
_FLUX_SUBSTITUTE = "kustomize.toolkit.fluxcd.io/substitute"


def may_hold_unknown_values(text: str) -> bool:
    """Whether the text of a file or an object may hold an encrypted value or a variable."""
    return "${" in text or "ENC[" in text or "sops" in text or "<path:" in text


def is_encrypted(text: str) -> bool:
    is_in_a_vault = "<path:" in text and bool(re.search(_VAULT_PLACEHOLDER, text))
    return is_in_a_vault or (text.startswith("ENC[") and text.endswith("]"))


def _is_encrypted_or_variable(text: str) -> bool:
    return is_encrypted(text) or ("${" in text and bool(re.search(_VARIABLE, text)))


def may_be_the_same(one: str, other: str) -> bool:
    """Whether two texts agree in what is known of their starts and their ends."""
    # A quantity has many spellings.
    if any(is_encrypted(each) or re.fullmatch(_QUANTITY, each) for each in (one, other)):
        return True
    starts = (each.partition("$")[0] for each in (one, other))
    ends = (re.split("[$}]", each)[-1][::-1] for each in (one, other))
    return all(a == b for pair in (starts, ends) for a, b in zip(*pair, strict=False))


def without_sops_metadata(document: Document) -> Document:
    match document.data:
        case {"sops": dict(sops), **rest} if sops.keys() & {"mac", "version", "lastmodified"}:
            return document.with_data(rest)
    return document


class UnknownValues(NamedTuple):
    """The encrypted values and variables of one object."""

    data: JsonObject
    is_unknown: IsUnknown
    places: list[DataPath]

    @classmethod
    def of(cls, data: JsonObject) -> Self | None:
        if not may_hold_unknown_values(orjson.dumps(data).decode()):
            return None
        flags = (("metadata", part, _FLUX_SUBSTITUTE) for part in ("labels", "annotations"))
        is_literal = any(value_at(data, flag) == "disabled" for flag in flags)
        is_unknown = is_encrypted if is_literal else _is_encrypted_or_variable
        places = list(unknown_places(marked(data, is_unknown)))
        return cls(data, is_unknown, places) if places else None

    @property
    def fields(self) -> list[str]:
        return [ROOT.join(place).text for place in self.places]

    @property
    def unreadable(self) -> list[DataPath]:
        """The unknown values, and the maps that have an unknown key."""
        return [each[:-1] if self.is_unknown(str(each[-1])) else each for each in self.places]

    def explains(self, error: Violation) -> bool:
        parts = error.path.parts
        holders = (value_at(self.data, parts[:depth]) for depth in range(len(parts)))
        is_inside = any(isinstance(each, str) and self.is_unknown(each) for each in holders)
        return is_inside or is_about_unknown(error, self.data, self.is_unknown)

    def write_apart(self, write: Callable[[JsonObject], WriteResult]) -> WriteResult:
        """Return the answer to a write, less what depends on the unknown values.

        Where a decoder stops at one, it is asked again without it.
        """
        data = deep_copy(self.data)
        outcome = write(data)
        while stops := [
            error.path.parts
            for error in outcome.errors
            if error.reason is Reason.BAD_REQUEST and is_about_unknown(error, data, self.is_unknown)
        ]:
            for place in stops:
                value_at(data, place[:-1])[place[-1]] = None
            outcome = write(data)
        return outcome._replace(
            errors=[error for error in outcome.errors if not self.explains(error)],
            unknown_fields=[
                field
                for field in outcome.unknown_fields
                if not self.is_unknown(str(field.path.parts[-1]))
            ],
        )
