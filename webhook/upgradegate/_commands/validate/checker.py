"""Which check each document of a file gets, and the hint for a kind that nothing serves."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from upgradegate._commands.findings import CheckResult, Finding, Status, Unchecked
from upgradegate._commands.manifests import Input, finding_at, identify, judged, skipped
from upgradegate._commands.validate.built_in import (
    configures_a_tool,
    is_aggregated,
    is_built_in,
    served_kind,
    why_never_served,
)
from upgradegate._commands.validate.objects import ObjectChecker, Subject
from upgradegate._commands.validate.patches import Patch
from upgradegate._commands.validate.tree import BuiltInput, PassedOver, is_local_config
from upgradegate._commands.validate.unknown_values import (
    UnknownValues,
    may_hold_unknown_values,
    without_sops_metadata,
)
from upgradegate._kube.files import (
    NO_BREAK_SPACE,
    NO_BREAK_SPACE_HINT,
    Document,
    InputError,
    did_you_mean,
)
from upgradegate._kube.go import text as go_text
from upgradegate._schema.definition import is_crd
from upgradegate._schema.registry import CrdRegistry, patched_name

if TYPE_CHECKING:
    from upgradegate._schema.catalogue.lookup import Catalogues

_NOT_KUBERNETES = "not a Kubernetes object"
_NAME_THE_CRD = "name its CRD with --crd, or pass --ignore-missing-crds"
_BODY_KEYS = {
    *("spec", "status", "data", "stringdata", "binarydata", "type", "template", "subsets"),
    *("secrets", "imagepullsecrets", "automountserviceaccounttoken", "items", "rules", "roleref"),
}

# Shorter kinds are often one letter apart by design, as Role and Rule are.
_SHORTEST_MISSPELT = 5
# A comparison with every kind of a larger group would make a run quadratic.
_MOST_COMPARED = 20


class Checker:
    def __init__(self, crds: CrdRegistry, objects: ObjectChecker) -> None:
        self.crds = crds
        self.objects = objects
        self.options = objects.options

    def check_file(self, file: Input) -> Iterator[CheckResult]:
        has_unknowns = False if self.options.literal else None
        for each in self.objects.tree.contents(file):
            if isinstance(each, InputError):
                yield CheckResult.unreadable(each)
            elif isinstance(each, PassedOver):
                yield each.result(file)
            elif isinstance(each, Patch):
                from upgradegate._commands.validate.patch_checks import PatchChecker

                catalogues = self._catalogues if self.options.schema_locations else None
                result = PatchChecker(self.crds, self.objects, catalogues).check(file, each)
                # Kustomize gives such a file to a JSON parser, which reads an escaped slash.
                is_json = each.document.source.text.startswith("[")
                yield result if is_json else _unless_unreadable(each.document, result)
            else:
                if has_unknowns is None:
                    has_unknowns = may_hold_unknown_values(each.source.text)
                yield _unless_unreadable(each, self._check_document(file, each, has_unknowns))

    def _check_document(self, file: Input, document: Document, has_unknowns: bool) -> CheckResult:
        identity = identify(document.data)
        if identity is None:
            return _without_identity(document)
        unknown = None
        if has_unknowns:
            document = without_sops_metadata(document)
            unknown = UnknownValues.of(document.data)
        subject = Subject(file, document, identity, unknown)
        result = self._check_subject(subject)
        return self.objects.server.complete(subject, result) if self.objects.server else result

    def _check_subject(self, subject: Subject) -> CheckResult:
        file, document, identity, _ = subject
        if not (identity.api_version and identity.kind):
            if not identity.kind and len(self._foreign_keys(subject)) > 1:
                return skipped(document, str(identity), _NOT_KUBERNETES)
            missing = "kind" if identity.api_version else "apiVersion"
            finding = finding_at(document, (missing,), "NoMatch", f"{missing} not set")
            return judged(document, str(identity), [finding])
        if reason := self._reason_to_skip(subject):
            return skipped(document, str(identity), reason)
        if is_crd(document.data):
            return self.objects.check_crd(subject)
        if self.options.skip_built_in and is_built_in(identity):
            return self.objects.check_without_schema(subject, "a built-in kind")
        if kind := served_kind(identity, self.options.kube_version):
            return self.objects.check_built_in(subject, kind)
        try:
            match = self.crds.match_near(file.name, identity.api_version, identity.kind)
        except InputError as error:
            return _unusable(subject, error)
        return self.objects.check_custom(subject, match) if match else self._unmatched(subject)

    def _reason_to_skip(self, subject: Subject) -> str:
        data, identity, unknown = subject.document.data, subject.identity, subject.unknown
        if any(kind in identity.kind_spellings for kind in self.options.skip_kinds):
            return "a kind that you skip"
        if unknown and any(map(unknown.is_unknown, (identity.api_version, identity.kind))):
            return "its kind is encrypted or a variable"
        if is_local_config(data):
            return "marked as local configuration"
        if is_crd(data) and (name := patched_name(data)) and self.crds.has_name(name):
            return "a patch to a CRD"
        return ""

    def _unmatched(self, subject: Subject) -> CheckResult:
        document, identity = subject.document, subject.identity
        if crds := self.crds.defining(identity.group, identity.kind):
            hint = f"the CRD serves {', '.join(crds[-1].served_versions) or 'no version'}"
            return _no_match(subject, "apiVersion", hint)
        if is_aggregated(identity):
            reason = "a kind of an aggregated API"
            return self._by_schema(subject) or self.objects.check_without_schema(subject, reason)
        group = self._known_kinds.group_of(identity.kind)
        elsewhere = f"a CRD defines this kind in the group {group}" if group else ""
        if cause := why_never_served(identity, self.options.kube_version):
            key, hint = cause
            is_foreign = identity.version != "v1" and key == "kind" and not group
            if is_foreign and self._foreign_keys(subject):
                return skipped(document, str(identity), _NOT_KUBERNETES)
            return _no_match(subject, key, "; ".join(filter(None, (hint, elsewhere))))
        # `example/v1` for `example.com/v1` looks like a tool's config.
        if "." not in identity.group and "spec" in document.data and group:
            return _no_match(subject, "kind", elsewhere)
        if configures_a_tool(identity):
            return skipped(document, str(identity), _NOT_KUBERNETES)
        if by_schema := self._by_schema(subject):
            return by_schema
        if meant := self._known_kinds.misspelt(identity.group, identity.kind):
            return _no_match(subject, "kind", f'did you mean "{meant}"?')
        if self.options.ignore_missing_crds:
            result = self.objects.check_without_schema(subject, "no CRD defines its kind")
            result = result.apart_from(Unchecked("kinds with no CRD", "--crd"))
        else:
            hint = elsewhere or self._known_kinds.suggestion(identity.group, identity.kind)
            result = _no_match(subject, "kind", hint or _NAME_THE_CRD)
        return result._replace(missing_crd=identity.qualified_kind)

    def _foreign_keys(self, subject: Subject) -> set[str]:
        """Return the settings of what has an object's header, no object's body, and no build.

        Installers write their configs so, with an apiVersion that names no group.
        """
        file, document, identity, _ = subject
        keys = {str(key).lower() for key in document.data} - {"apiversion", "kind", "metadata"}
        if keys & _BODY_KEYS or not identity.api_version.isalnum():
            return set()
        is_deployed = isinstance(file, BuiltInput) or self.objects.tree.is_read_by_kustomize(file)
        return set() if is_deployed else keys

    def _by_schema(self, subject: Subject) -> CheckResult | None:
        if not self.options.schema_locations:
            return None
        identity = subject.identity
        try:
            schema = self._catalogues.find(identity.api_version, identity.kind)
            return self.objects.check_by_schema(subject, schema) if schema else None
        except InputError as error:
            return _unusable(subject, error)

    @cached_property
    def _catalogues(self) -> "Catalogues":
        from upgradegate._schema.catalogue.lookup import Catalogues

        return Catalogues(self.options.schema_locations, self.options.kube_version)

    @cached_property
    def _known_kinds(self) -> "KnownKinds":
        return KnownKinds(self.crds.kinds())


def _unless_unreadable(document: Document, result: CheckResult) -> CheckResult:
    """Refuse what no deployer could parse. What is skipped may be for a tool that can."""
    if document.go_yaml_error and result.status is not Status.SKIPPED:
        return CheckResult.unreadable(document.go_yaml_error)._replace(name=result.name)
    return result


def _unusable(subject: Subject, error: InputError) -> CheckResult:
    """Return the result of an object whose CRD or schema cannot be used."""
    file, name = subject.document.source.name, str(subject.identity)
    return CheckResult.unreadable(error)._replace(file=file, name=name)


def _no_match(subject: Subject, key: str, hint: str) -> CheckResult:
    document, identity = subject.document, subject.identity
    kind, version = go_text.quote(identity.kind), go_text.quote(identity.api_version)
    message = f"no matches for kind {kind} in version {version}"
    finding = finding_at(document, (key,), "NoMatch", message, hint=hint)
    return judged(document, str(identity), [finding])


def _without_identity(document: Document) -> CheckResult:
    if finding := _bare_list(document) or _hidden_by_spaces(document):
        return CheckResult.judged(document.source.name, "", [finding])
    return skipped(document, "", _NOT_KUBERNETES)


def _bare_list(document: Document) -> Finding | None:
    """Return the error for objects in a bare list, as `jq .items` prints them."""
    items = document.data if isinstance(document.data, list) else []
    if not items or not all(identify(item) and "metadata" in item for item in items):
        return None
    hint = "separate them with ---, or make them the items of a kind: List"
    return finding_at(document, (), "NoMatch", "kubectl takes no list of objects", hint=hint)


def _hidden_by_spaces(document: Document) -> Finding | None:
    """Return the error for a manifest that no-break spaces have made one piece of text."""
    if isinstance(document.data, str) and f"apiVersion:{NO_BREAK_SPACE}" in document.data:
        return finding_at(document, (), "NoMatch", "apiVersion not set", hint=NO_BREAK_SPACE_HINT)
    return None


class KnownKinds:
    def __init__(self, groups_and_kinds: Iterable[tuple[str, str]]) -> None:
        self._groups: dict[str, str] = {}
        self._kinds: dict[str, list[str]] = defaultdict(list)
        self._by_slip: dict[tuple[str, str], str] = {}
        for group, kind in groups_and_kinds:
            self._groups.setdefault(kind, group)
            self._kinds[group].append(kind)
            self._by_slip |= {(group, slip): kind for slip in _slips(kind)}

    def group_of(self, kind: str) -> str:
        return self._groups.get(kind, "")

    def misspelt(self, group: str, kind: str) -> str:
        """The kind that this is surely a slip for. A group may have CRDs that were not given."""
        return next(filter(None, (self._by_slip.get((group, slip)) for slip in _slips(kind))), "")

    def suggestion(self, group: str, kind: str) -> str:
        kinds = self._kinds.get(group, [])
        return did_you_mean(kind, kinds) if len(kinds) <= _MOST_COMPARED else ""


def _slips(kind: str) -> list[str]:
    """Return the spellings by which a kind is compared with others.

    Two kinds share one of these if a small letter was added, lost, changed or moved.

    Capitals and digits tell real kinds apart, such as TCPRoute and UDPRoute.
    """
    if not _SHORTEST_MISSPELT <= len(kind) <= 63:
        return [kind.lower()]
    shorter = (kind[:at] + kind[at + 1 :] for at, letter in enumerate(kind) if letter.islower())
    return [each.lower() for each in (kind, *shorter)]
