"""A write of a built-in kind, as far as the decoder and the checks of metadata."""

from collections.abc import Iterator

from upgradegate._kube.go.json_decoding import DecodeError, decode_past_errors
from upgradegate._kube.objects import JsonObject
from upgradegate._schema.built_in.history import field_history
from upgradegate._schema.built_in.naming import name_rule, unqualified_finalizers, with_own_name
from upgradegate._schema.built_in.table import BuiltInKind
from upgradegate._schema.errors import ROOT, Reason, UnknownField, Violation
from upgradegate._schema.write import prepare
from upgradegate._schema.write.metadata.checks import (
    METADATA,
    check_metadata,
    path_segment_problems,
)
from upgradegate._schema.write.outcome import WriteResult
from upgradegate._schema.write.resource import refusal_by_size

# The server answers these and stores nothing, so it does not check their metadata.
_NEVER_STORED = {
    "Binding",
    "LocalSubjectAccessReview",
    "SelfSubjectAccessReview",
    "SelfSubjectReview",
    "SelfSubjectRulesReview",
    "SubjectAccessReview",
    "TokenReview",
}


def check_write(kind: BuiltInKind, sent: JsonObject, *, is_update: bool) -> WriteResult:
    """Nothing is defaulted, so the result has no stored object even if it has no errors."""
    if refusal := refusal_by_size(sent):
        return refusal
    obj, extra, malformed = decode_past_errors(kind.go_type, sent)
    errors = list(map(_bad_request, malformed))
    # A malformed name was read as none, which would be a second error for one mistake.
    is_metadata_whole = all(error.parts[0] != "metadata" for error in malformed)
    if is_metadata_whole and kind.name.kind not in _NEVER_STORED:
        errors += _check_metadata(kind, obj, is_update)
    unknown = [
        UnknownField(ROOT.join(field.parts), field.known, field_history(kind, field.parts))
        for field in extra
    ]
    return WriteResult(None, errors, unknown_fields=unknown)


def _bad_request(error: DecodeError) -> Violation:
    return Violation(ROOT.join(error.parts), Reason.BAD_REQUEST, detail=str(error))


def _check_metadata(kind: BuiltInKind, obj: JsonObject, is_update: bool) -> Iterator[Violation]:
    sent = {"metadata": with_own_name(kind, obj.get("metadata", {}))}
    metadata = prepare.for_create(sent, namespaced=kind.namespaced, has_status=False)["metadata"]
    rule = path_segment_problems if is_update else name_rule(kind, obj)
    yield from check_metadata(metadata, METADATA, rule, kind.release)
    if not is_update:
        yield from unqualified_finalizers(kind, metadata)
