"""The public Python API, a thin and stable wrapper around the write path."""

import json
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from upgradegate._kube.files import (
    TOO_DEEP,
    Document,
    InputError,
    expand_lists,
    read_file,
    read_text,
)
from upgradegate._kube.objects import JsonObject, deep_copy
from upgradegate._kube.releases import DEFAULT_RELEASE, KubeVersion
from upgradegate._schema.definition import Crd
from upgradegate._schema.install import require_usable
from upgradegate._schema.outcome import FieldValidation, WriteResult
from upgradegate._schema.registry import CrdRegistry, crds_in, load_crds
from upgradegate._schema.write import WritePath


@dataclass(frozen=True, kw_only=True)
class FieldError:
    """One reason for a refusal."""

    field: str
    """The field as the server spells it, such as `spec.ports[0]`; empty for the whole object."""
    path: tuple[str | int, ...]
    """The keys and indexes that lead to the value."""
    reason: str
    """The server's cause type, such as `FieldValueRequired`. It is `UnknownField` or `BadRequest`
    if the body is refused before validation."""
    message: str
    """The server's words."""

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True, kw_only=True)
class Result:
    """The server's answer to one write. It is true if the write is accepted."""

    stored: dict[str, Any] | None
    """The object as it would read back, or None if the write is refused."""
    errors: tuple[FieldError, ...]
    message: str
    """The whole message of a refusal; empty if the write is accepted."""
    warnings: tuple[str, ...]

    def __bool__(self) -> bool:
        return self.stored is not None


def read_objects(path: str | PathLike[str]) -> list[Any]:
    """The documents of a YAML or JSON file, as kubectl reads them. Raises InputError."""
    return [document.data for document in expand_lists(read_file(Path(path)))]


class Validator:
    """Answers writes as a kube-apiserver with these CRDs would. It stores nothing.

    Each of `crds` is a file, a folder or a CRD as a mapping; the bundled CRDs fill in for other
    kinds. A CRD that cannot be used raises InputError, and an object with no CRD LookupError.
    An object is checked against the last CRD that serves its version. A `kube_version` that is too
    new gives a UserWarning.
    """

    def __init__(
        self,
        *crds: str | PathLike[str] | Mapping[str, Any],
        kube_version: str = str(DEFAULT_RELEASE),
        field_validation: Literal["strict", "warn", "ignore"] = "strict",
    ) -> None:
        self._version = KubeVersion.parse(str(kube_version), _warn_the_caller)
        self._fields = FieldValidation(field_validation)
        loaded = (crd for source in crds for crd in _load(source))
        self._crds = CrdRegistry(loaded, kube_version=self._version)
        for group, kind in self._crds.kinds():
            require_usable(self._crds.defining(group, kind)[-1], self._version)

    def create(self, obj: Mapping[str, Any]) -> Result:
        sent = _as_sent(obj)
        return self._result(self._write_path(sent).create(sent, self._fields))

    def update(self, obj: Mapping[str, Any], *, old: Mapping[str, Any]) -> Result:
        """Replace `old`, which is taken as stored and need not be valid."""
        sent = _as_sent(obj)
        return self._result(self._write_path(sent).update(sent, _as_sent(old), self._fields))

    def update_status(self, obj: Mapping[str, Any], *, old: Mapping[str, Any]) -> Result:
        """Write the status of `obj` to `old`, through the status subresource."""
        sent = _as_sent(obj)
        return self._result(self._write_path(sent).update_status(sent, _as_sent(old), self._fields))

    def _write_path(self, obj: JsonObject) -> WritePath:
        api_version, kind = str(obj.get("apiVersion", "")), str(obj.get("kind", ""))
        if match := self._crds.match(api_version, kind):
            return match.write_path._replace(is_bare_request=True)
        raise LookupError(f"no CRD serves kind {kind!r} in version {api_version!r}")

    def _result(self, outcome: WriteResult) -> Result:
        errors = (
            FieldError(
                field=error.path.text,
                path=error.path.parts,
                reason=error.reason.value,
                message=error.render(self._version),
            )
            for error in outcome.errors
        )
        return Result(
            stored=outcome.stored,
            errors=tuple(dict.fromkeys(errors)),
            message=outcome.message,
            warnings=tuple(outcome.warnings),
        )


@dataclass(frozen=True, kw_only=True)
class CrdChange:
    """One finding of `diff_crds`."""

    subject: str
    """The name of the CRD, or the kind and name of an exported object."""
    is_breaking: bool
    """True for what `upgradegate diff` calls an error, and false for a warning."""
    code: str
    field: str
    message: str
    detail: str
    witness: tuple[dict[str, Any], ...]
    """The writes that prove it, as in `-o json`."""


def diff_crds(
    old: str | PathLike[str] | Mapping[str, Any],
    new: str | PathLike[str] | Mapping[str, Any],
    *,
    objects: Iterable[Mapping[str, Any]] = (),
    kube_version: str = str(DEFAULT_RELEASE),
) -> list[CrdChange]:
    """What `upgradegate diff` finds. `old` and `new` are files, folders or CRDs as mappings.

    Raises InputError if one cannot be read, or if an old CRD cannot be used.
    """
    from upgradegate._commands.diff.releases import Release, read_release
    from upgradegate._commands.diff.results import DiffOptions, diff_releases
    from upgradegate._commands.findings import Severity, Status
    from upgradegate._commands.reporters import repeat_lines
    from upgradegate._commands.triage.merging import merged

    version = KubeVersion.parse(str(kube_version), _warn_the_caller)
    before, after = (
        Release(list(_load(each))) if isinstance(each, Mapping) else read_release(Path(each))
        for each in (old, new)
    )
    exported = expand_lists(_through_json(each, "<object>") for each in objects)
    changes = []
    for result in diff_releases(before, after, exported, DiffOptions(version)):
        [folded] = merged([result])
        for finding in folded.findings:
            if result.status is Status.UNREADABLE:
                raise InputError(finding.file, finding.message, finding.position)
            change = CrdChange(
                subject=result.name,
                is_breaking=finding.severity is Severity.ERROR,
                code=str(finding.code),
                field=finding.field,
                message=finding.message,
                detail="\n".join([finding.detail, *repeat_lines(result.name, finding)]).strip(),
                witness=tuple(deep_copy(step.as_json()) for step in finding.witness),
            )
            changes.append(change)
    return changes


def _warn_the_caller(message: str) -> None:
    warnings.warn(message, stacklevel=4)


def _load(source: str | PathLike[str] | Mapping[str, Any]) -> Iterable[Crd]:
    if not isinstance(source, Mapping):
        return load_crds([Path(source)])
    if crds := crds_in([_through_json(source, "<CRD>")]):
        return crds
    raise InputError("<CRD>", "the mapping is not a CustomResourceDefinition")


def _as_sent(obj: Mapping[str, Any]) -> JsonObject:
    if not isinstance(obj, Mapping):
        raise TypeError(f"an object must be a mapping, not {type(obj).__name__}")
    try:
        sent: JsonObject = _through_json(obj, "<object>").data
    except InputError as error:
        raise ValueError(error.cause) from None
    return sent


def _through_json(value: Mapping[str, Any], name: str) -> Document:
    """As on the way to a server, tuples become lists, 1.0 becomes 1, and a date is refused."""
    try:
        return read_text(json.dumps(value, allow_nan=False, default=_as_dict), name)[0]
    except RecursionError:
        raise InputError(name, TOO_DEEP) from None


def _as_dict(value: object) -> JsonObject:
    if not isinstance(value, Mapping):
        raise TypeError(f"{type(value).__name__} is not JSON serializable")
    return dict(value)
