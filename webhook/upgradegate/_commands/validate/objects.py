"""The server's answer to one object, as a create or as an update of its counterpart."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import orjson

from upgradegate._commands.findings import CheckResult, Finding, Severity, Status, Unchecked
from upgradegate._commands.manifests import (
    Identity,
    Input,
    finding_at,
    judged,
    server_findings,
    skipped,
    unknown_field,
    warning_at,
)
from upgradegate._commands.validate.applying import dropped_null, unappliable
from upgradegate._commands.validate.built_in import (
    RARER_RULES,
    built_in_warnings,
    is_aggregated,
    write_built_in,
)
from upgradegate._commands.validate.kustomize_yaml import keys_that_kustomize_refuses
from upgradegate._commands.validate.old_objects import OldObject, OldObjects
from upgradegate._commands.validate.recreation import is_always_recreated, may_be_recreated
from upgradegate._commands.validate.tree import BuiltInput, Tree
from upgradegate._commands.validate.unknown_values import LEFT_TO_UNKNOWN, UnknownValues
from upgradegate._kube.files import Document, Glob, Position
from upgradegate._kube.objects import DataPath, JsonObject, is_exported, metadata_of
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.errors import Reason, Violation
from upgradegate._schema.metadata import path_segment_problems, subdomain_problems
from upgradegate._schema.outcome import RULES_NOT_CHECKED, FieldValidation, WriteResult
from upgradegate._schema.registry import CrdMatch
from upgradegate._schema.unknown import marked

if TYPE_CHECKING:
    from upgradegate._commands.validate.server.verdicts import ServerVerdicts
    from upgradegate._commands.validate.webhook import Webhook
    from upgradegate._schema.built_in import BuiltInKind
    from upgradegate._schema.catalogue.json_schema import JsonSchema
    from upgradegate._schema.catalogue.locations import Location

_SCHEMA_ONLY = Unchecked("the rules of kinds that have a schema only", "--crd")
PATCHED = Unchecked("the result of patches", "--render")
_BUILT = Unchecked("what Kustomize makes of its resources", "--render")
_UNKNOWN_VALUES = Unchecked("encrypted and ${VAR} values")
_LEFT_TO_PATCH = "LeftToPatch"
_SENT_BY_EXPORTS = {"uid", "resourceVersion", "deletionTimestamp", "deletionGracePeriodSeconds"}
_ETCD_REQUEST_BYTES = 3 * 2**19
# Unknown fields that are worth a warning even where the others are ignored.
_DANGERS_OF_PRUNING: dict[DataPath, str] = {
    ("config.openshift.io", "ClusterVersion", "spec", "desiredUpdate", "mode"): (
        "this CRD has no mode: the server would prune it and store a request for a real upgrade"
    ),
}


class ValidateOptions(NamedTuple):
    crd_paths: Sequence[Path]
    schema_locations: Sequence["Location"]
    old_paths: Sequence[Path]
    base: str | None
    excludes: Sequence[Glob]
    skip_kinds: Sequence[str]
    kube_version: KubeVersion
    unknown_fields: FieldValidation
    ignore_missing_crds: bool
    skip_built_in: bool
    server: bool
    literal: bool
    render: bool
    allow_empty: bool
    webhook: bool
    config: Path | None
    print_stored: bool
    jobs: int | None


class Subject(NamedTuple):
    file: Input
    document: Document
    identity: Identity
    unknown: UnknownValues | None

    def write(self, write: Callable[[JsonObject], WriteResult]) -> WriteResult:
        return self.unknown.write_apart(write) if self.unknown else write(self.document.data)


class ObjectChecker(NamedTuple):
    tree: Tree
    old: OldObjects
    webhook: "Webhook | None"
    options: ValidateOptions
    server: "ServerVerdicts | None" = None

    def check_custom(self, subject: Subject, match: CrdMatch) -> CheckResult:
        document, write_path = subject.document, match.write_path
        old, doubts = self._counterpart(subject, namespaced=write_path.namespaced)
        unknown = subject.unknown
        if old and not (unknown or self.options.literal):
            unknown = UnknownValues.of(old.data)
        if unknown:
            write_path = write_path._replace(is_unknown=unknown.is_unknown)

        def write(data: JsonObject, stored: JsonObject | None) -> WriteResult:
            # Under Strict the server would stop at the unknown fields; we report the rest as well.
            if stored is None:
                return write_path.create(data, FieldValidation.IGNORE)
            return write_path.update(
                self._sent(data, stored, match), stored, FieldValidation.IGNORE
            )

        replaced, outcome = self._deploy(subject, match, old, write)
        findings = [
            *self._findings(subject, outcome, match.crd.document),
            *unappliable(document, write_path),
            *_too_large_for_etcd(document, outcome.stored),
            *_ambiguous_crd(document, match),
            *doubts,
        ]
        if old is None and self.old.objects:
            findings += self._old_in_another_namespace(subject)
        if self.webhook and outcome.stored:
            stored_old = write_path.read(old.data) if old else None
            findings += self.webhook.review(
                subject, outcome.stored, stored_old, namespaced=write_path.namespaced
            )
        return self._result(subject, replaced, outcome, findings)

    def check_built_in(self, subject: Subject, kind: "BuiltInKind") -> CheckResult:
        old, doubts = self._counterpart(subject, namespaced=kind.namespaced)
        write = partial(write_built_in, kind, unknown=subject.unknown, literal=self.options.literal)
        replaced, outcome = self._deploy(
            subject, kind, old, lambda new, stored: write(new, old=stored)
        )
        findings = [*self._findings(subject, outcome), *doubts]
        findings += built_in_warnings(subject.document, outcome, kind.release)
        if self.webhook and not outcome.errors:
            findings += self._review_as_written(subject, old, namespaced=kind.namespaced)
        return self._result(subject, replaced, outcome, findings).apart_from(RARER_RULES)

    def check_by_schema(self, subject: Subject, schema: "JsonSchema") -> CheckResult:
        old, doubts = self._counterpart(subject, namespaced=True)
        stored, unknown = old.data if old else None, subject.unknown
        # An aggregated API may have names of its own, such as an image's tag.
        rule = path_segment_problems if is_aggregated(subject.identity) else subdomain_problems

        def write(data: JsonObject) -> WriteResult:
            return schema.check(marked(data, unknown.is_unknown) if unknown else data, stored, rule)

        outcome = subject.write(write)
        findings = [*map(_doubting_the_schema, self._findings(subject, outcome)), *doubts]
        document = subject.document
        findings += (dropped_null(document, path) for path in schema.dropped_nulls(document.data))
        if self.webhook and not outcome.errors:
            findings += self._review_as_written(subject, old)
        return self._result(subject, old, outcome, findings).short_of(_SCHEMA_ONLY)

    def check_crd(self, subject: Subject) -> CheckResult:
        from upgradegate._commands.lint.results import crd_findings

        explained = subject.unknown.explains if subject.unknown else None
        findings = crd_findings(subject.document, self.options.kube_version, ignoring=explained)
        file, name = subject.document.source.name, str(subject.identity)
        result = CheckResult.judged(file, name, findings, checked_as="create")
        if not self.server:
            return result
        old = self._counterpart(subject, namespaced=False)[0]
        return self.server.judge_crd(subject, old, result)

    def check_without_schema(self, subject: Subject, reason: str) -> CheckResult:
        """Check an object by the webhook's rules alone, or else skip it for `reason`."""
        document, name = subject.document, str(subject.identity)
        if self.webhook:
            old, doubts = self._counterpart(subject, namespaced=True)
            if findings := self._review_as_written(subject, old):
                return self._result(subject, old, WriteResult(None), findings + doubts)
        return skipped(document, name, reason)

    def _deploy(
        self,
        subject: Subject,
        target: "BuiltInKind | CrdMatch",
        old: OldObject | None,
        write: Callable[[JsonObject, JsonObject | None], WriteResult],
    ) -> tuple[OldObject | None, WriteResult]:
        """Return the object that the write replaces, if it does, and the answer to that write."""
        outcome = subject.write(lambda data: write(data, old.data if old else None))
        is_forced = isinstance(subject.file, BuiltInput) and subject.file.is_forced
        new, literal = subject.document.data, self.options.literal
        if old and not literal and (is_forced or may_be_recreated(new, old.data)):
            created = subject.write(lambda data: write(data, None))
            # The server knows more immutable fields than we do, so it is asked about the create.
            if outcome.errors or (self.server and not created.errors):
                old, outcome = None, created
        if not self.server:
            return old, outcome
        sent = self._sent(new, old.data, target) if old and isinstance(target, CrdMatch) else new
        return old, self.server.judge(subject, target, sent, old, outcome)

    def _sent(self, new: JsonObject, old: JsonObject, match: CrdMatch | None = None) -> JsonObject:
        """Return a manifest with the fields that an apply would keep of an export."""
        if self.options.literal or not is_exported(metadata_of(old)):
            return new
        from upgradegate._commands.validate.kept_fields import as_applied

        if match is None:
            return as_applied(new, old, None)
        stored, schema = match.write_path.read(old), match.write_path.schema
        return as_applied(new, stored, schema, versions_differ=match.crd.has_conversion_webhook)

    def _review_as_written(
        self, subject: Subject, old: OldObject | None, *, namespaced: bool = True
    ) -> list[Finding]:
        assert self.webhook
        new = subject.document.data
        if old:
            # With no schema, only labels and annotations are sure to merge key by key.
            new = new | {"metadata": self._sent(new, old.data).get("metadata")}
        return self.webhook.review_as_written(subject, new, old and old.data, namespaced=namespaced)

    def _result(
        self, subject: Subject, old: OldObject | None, outcome: WriteResult, findings: list[Finding]
    ) -> CheckResult:
        document, name = subject.document, str(subject.identity)
        if old and not _SENT_BY_EXPORTS.isdisjoint(metadata_of(document.data)):
            from upgradegate._commands.validate.exports import server_set_fields

            release, is_history = self.options.kube_version, self.options.base is not None
            findings += server_set_fields(document, old.data, release, is_history=is_history)
        result = judged(
            document,
            name,
            findings,
            stored=outcome.stored if self.options.print_stored else None,
            checked_as="update" if old else "create",
            old_file=old.origin if old else "",
            unknown_values=subject.unknown.fields if subject.unknown else (),
        )
        if subject.unknown:
            result = result.apart_from(_UNKNOWN_VALUES)
        result = result.excusing(lambda each: each.code == LEFT_TO_UNKNOWN, _UNKNOWN_VALUES)
        if any(finding.code == _LEFT_TO_PATCH for finding in findings):
            return result.excusing(lambda finding: finding.code == _LEFT_TO_PATCH, PATCHED)
        if self.tree.is_a_resource(subject.file):
            result = result.apart_from(_BUILT)
        refused = keys_that_kustomize_refuses(document)
        if refused and self.tree.is_read_by_kustomize(subject.file):
            return _with_repeated_keys_refused(result, refused)
        return result

    def _counterpart(
        self, subject: Subject, *, namespaced: bool
    ) -> tuple[OldObject | None, list[Finding]]:
        if not self.old.objects:
            return None, []
        found = self.old.find(subject.identity, subject.file, namespaced=namespaced)
        if found[1:]:
            doubt = f"{found[0].origin} and {found[1].origin} have different objects of this name"
            hint = "no path tells which is its counterpart; check one cluster's files at a time"
        elif found and namespaced and self._may_be_in_another_namespace(subject, found[0]):
            doubt = f"it has moved from {found[0].origin}, perhaps to another namespace"
            hint = "Kustomize sets its namespace; compare the output of both builds with --old"
        else:
            new, literal = subject.document.data, self.options.literal
            kept = (old for old in found if literal or not is_always_recreated(new, old.data))
            return next(kept, None), []
        message, path = f"checked as a create: {doubt}", ("metadata", "name")
        return None, [warning_at(subject.document, path, "AmbiguousOld", message, hint=hint)]

    def _may_be_in_another_namespace(self, subject: Subject, old: OldObject) -> bool:
        """Whether a moved file may have taken its object to another namespace.

        In a tree with a folder for each namespace, a move makes a new object.
        """
        return (
            not subject.identity.namespace
            and self.old.has_left_its_folder(old, subject.file)
            and self.tree.is_a_resource(subject.file)
            and old.data != subject.document.data
        )

    def _old_in_another_namespace(self, subject: Subject) -> Iterator[Finding]:
        """Yield a warning if `--old` has this name in another namespace.

        Rendered charts often leave the namespace out, while exported objects always have one.
        """
        if others := self.old.other_namespaces(subject.identity, subject.file):
            here = subject.identity.namespace or "default"
            message = f"checked as a create in the namespace {here}; --old has it in {others[0]}"
            hint = "set metadata.namespace to check the update"
            yield warning_at(subject.document, ("metadata",), "Unpaired", message, hint=hint)

    def _findings(
        self, subject: Subject, outcome: WriteResult, crd: Document | None = None
    ) -> Iterator[Finding]:
        yield from self.unknown_fields(subject, outcome)
        file, document, identity, _ = subject
        if outcome.errors and not (self.options.literal or file.is_standard_input):
            errors = []
            for error in outcome.errors:
                if self.tree.replaces_namespace(file, identity, error):
                    continue
                if why := self.tree.why_left_to_a_patch(file, identity, document.data, error):
                    yield self._left_to_a_patch(document, error, why)
                else:
                    errors.append(error)
            outcome = outcome._replace(errors=[] if errors == [RULES_NOT_CHECKED] else errors)
        yield from server_findings(document, outcome, self.options.kube_version, crd)

    def _left_to_a_patch(self, document: Document, error: Violation, hint: str) -> Finding:
        path, message = error.path, error.render(self.options.kube_version)
        return finding_at(document, path.parts, _LEFT_TO_PATCH, message, field=path.text, hint=hint)

    def unknown_fields(self, subject: Subject, outcome: WriteResult) -> Iterator[Finding]:
        document, identity = subject.document, subject.identity
        for field in outcome.unknown_fields:
            path = field.path.parts
            danger = _DANGERS_OF_PRUNING.get((identity.group, identity.kind, *path), "")
            denied = self.webhook and self.webhook.denies_pruning(identity, path)
            if self.options.unknown_fields is FieldValidation.STRICT or denied:
                yield unknown_field(document, field, Severity.ERROR, danger)
            elif self.options.unknown_fields is FieldValidation.WARN or danger:
                yield unknown_field(document, field, Severity.WARNING, danger)


def _doubting_the_schema(finding: Finding) -> Finding:
    if finding.code != Reason.UNKNOWN_FIELD or finding.hint:
        return finding
    return replace(finding, hint="if your CRD is newer than this schema, give it with --crd")


def _with_repeated_keys_refused(result: CheckResult, keys: set[Position]) -> CheckResult:
    findings = [
        replace(each, severity=Severity.ERROR, hint="Kustomize refuses a repeated key")
        if each.code == "RepeatedKey" and each.position in keys
        else each
        for each in result.findings
    ]
    return result._replace(status=Status.FAILED, findings=findings, stored=None)


def _too_large_for_etcd(document: Document, stored: JsonObject | None) -> Iterator[Finding]:
    if (size := len(orjson.dumps(stored))) > _ETCD_REQUEST_BYTES:
        message = f"the object takes {size:,} bytes, and etcd stores {_ETCD_REQUEST_BYTES:,}"
        hint = "only a cluster that raises etcd's --max-request-bytes takes it"
        yield warning_at(document, ("metadata",), "MayBeRefused", message, hint=hint)


def _ambiguous_crd(document: Document, match: CrdMatch) -> Iterator[Finding]:
    if match.passed_over:
        used, other = (crd.document.source.name for crd in (match.crd, match.passed_over))
        message = f"checked against the CRD in {used}; the one in {other} differs"
        hint = "the last wins; name only the right one with --crd"
        yield warning_at(document, ("kind",), "AmbiguousCRD", message, hint=hint)
