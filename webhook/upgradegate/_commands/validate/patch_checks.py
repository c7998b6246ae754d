"""What can be said of a patch with no build: whether its kind has its fields, of those types."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from upgradegate._commands.findings import CheckResult, Finding
from upgradegate._commands.manifests import Identity, Input, judged, server_findings, skipped
from upgradegate._commands.validate.built_in import served_kind, write_built_in
from upgradegate._commands.validate.kustomize import PATCH
from upgradegate._commands.validate.objects import PATCHED, ObjectChecker, Subject
from upgradegate._commands.validate.patches import Patch
from upgradegate._commands.validate.unknown_values import UnknownValues
from upgradegate._kube.files import Document, InputError
from upgradegate._kube.objects import JsonObject, value_at
from upgradegate._schema.built_in import releases_by_kind
from upgradegate._schema.errors import Reason
from upgradegate._schema.metadata import subdomain_problems
from upgradegate._schema.outcome import FieldValidation, WriteResult
from upgradegate._schema.registry import CrdRegistry

if TYPE_CHECKING:
    from upgradegate._schema.catalogue.lookup import Catalogues

_ABOUT_TYPES = (Reason.BAD_REQUEST, Reason.TYPE_INVALID)


class _Endpoint(NamedTuple):
    identity: Identity
    write: Callable[[JsonObject], WriteResult]


class PatchChecker(NamedTuple):
    crds: CrdRegistry
    objects: ObjectChecker
    catalogues: "Catalogues | None"

    def check(self, file: Input, patch: Patch) -> CheckResult:
        """Return the faults that a patch has for every kind and version that it could be for."""
        try:
            return self._check(file, patch)
        except InputError as error:
            return CheckResult.unreadable(error)._replace(file=patch.document.source.name)

    def _check(self, file: Input, patch: Patch) -> CheckResult:
        first = patch.selectors[0]
        name = f"{first.get('kind') or 'a'} patch"
        findings: dict[Finding, None] = {}
        is_known = False
        for selector in patch.selectors:
            endpoints = list(self._endpoints(file, patch, selector))
            is_known |= bool(endpoints)
            for readings in patch.parts() if endpoints else ():
                answers = (self._faults(file, each, at) for each in readings for at in endpoints)
                fewest = min(answers, key=len)
                findings |= dict.fromkeys(fewest)
        if not is_known:
            return skipped(patch.document, name, PATCH).apart_from(PATCHED)
        return judged(patch.document, name, list(findings)).short_of(PATCHED)

    def _endpoints(self, file: Input, patch: Patch, selector: JsonObject) -> Iterator[_Endpoint]:
        options = self.objects.options
        for identity in self._kinds(patch, selector):
            if any(kind in identity.kind_spellings for kind in options.skip_kinds):
                continue
            if kind := served_kind(identity, options.kube_version):
                if not options.skip_built_in:
                    yield _Endpoint(identity, partial(write_built_in, kind))
                continue
            # A CRD that cannot be used is reported with its objects.
            with suppress(InputError):
                if match := self.crds.match_near(file.name, identity.api_version, identity.kind):
                    create = match.write_path._replace(is_for_patches=True).create
                    yield _Endpoint(identity, partial(create, fields=FieldValidation.IGNORE))
                elif self.catalogues and (schema := self.catalogues.find(*identity[:2])):
                    check = partial(schema.check, old=None, name_rule=subdomain_problems)
                    yield _Endpoint(identity, check)

    def _kinds(self, patch: Patch, selector: JsonObject) -> Iterator[Identity]:
        """Yield what a selector can choose. Under a target, a patch's own version means nothing."""
        own = patch._replace(targets=()).selectors[0]
        kind, version = selector.get("kind") or own["kind"], selector.get("version")
        group = selector.get("group")
        if group is None and own["kind"] == kind and own["version"]:
            group = own["group"]
        groups = [each for each, name in self.crds.kinds() if name == kind]
        custom = (
            f"{each}/{served}"
            for each in dict.fromkeys([*groups, str(group or "")])
            for crd in self.crds.defining(each, str(kind))
            for served in crd.served_versions
        )
        built_in = (name.api_version for name in releases_by_kind() if name.kind == kind)
        # A catalogue cannot list its versions.
        named = (
            [f"{group}/{version or own['version']}"]
            if group and (version or own["version"])
            else []
        )
        for api_version in dict.fromkeys([*built_in, *custom]) or named:
            found = Identity(api_version, str(kind), "", "")
            if group in (None, found.group) and version in (None, "", found.version):
                yield found

    def _faults(self, file: Input, part: Document, endpoint: _Endpoint) -> list[Finding]:
        identity, options = endpoint.identity, self.objects.options
        data = part.data | {"apiVersion": identity.api_version, "kind": identity.kind}
        if isinstance(metadata := data.get("metadata", {}), dict):
            data["metadata"] = metadata | {"name": "any", "namespace": "any"}
        part = part.with_data(data)
        subject = Subject(file, part, identity, None if options.literal else UnknownValues.of(data))
        outcome = subject.write(endpoint.write)
        errors = [
            error
            for error in outcome.errors
            if error.reason in _ABOUT_TYPES
            # A null deletes, and Kustomize fills in `$(VAR)`.
            and (value := value_at(data, error.path.parts)) is not None
            and not (isinstance(value, str) and "$(" in value)
        ]
        return [
            *self.objects.unknown_fields(subject, outcome),
            *server_findings(part, WriteResult(None, errors), options.kube_version),
        ]
