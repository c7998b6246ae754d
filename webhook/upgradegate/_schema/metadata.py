"""Object metadata: decoding it through its Go struct, and what the server then requires of it."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from upgradegate._kube.cel import CelFeature
from upgradegate._kube.go import names
from upgradegate._kube.go import text as go_text
from upgradegate._kube.go.json_decoding import DecodeError, decode
from upgradegate._kube.go.object_meta import OBJECT_META
from upgradegate._kube.objects import JsonObject
from upgradegate._kube.releases import Feature, KubeVersion
from upgradegate._schema.errors import (
    ROOT,
    BadRequest,
    FieldPath,
    GoValue,
    UnknownField,
    Violation,
    forbidden,
    invalid,
    required,
    text_list,
    too_long,
)

METADATA = ROOT.child("metadata")
MAX_ANNOTATION_BYTES = 256 * 1024
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
BUILT_IN_FINALIZERS = ("kubernetes", "orphan", "foregroundDeletion")

NameCheck = Callable[[str, bool], Iterable[str]]


class MalformedMetadata(BadRequest):
    """Metadata that does not fit its Go type."""


def decode_metadata(value: Any, path: FieldPath) -> tuple[JsonObject, list[UnknownField]]:
    """The metadata as the server keeps it, and its unknown fields. Raises MalformedMetadata."""
    try:
        metadata, extra = decode(OBJECT_META, value)
    except DecodeError as error:
        raise MalformedMetadata(path.pointing_at(*error.parts), str(error)) from None
    return metadata, [UnknownField(path.join(field.parts), field.known) for field in extra]


subdomain_problems = partial(names.name_or_prefix, names.dns1123_subdomain)


def path_segment_problems(name: str, is_prefix: bool) -> Iterable[str]:
    if name in (".", "..") and not is_prefix:
        return [f"may not be '{name}'"]
    return [f"may not contain '{character}'" for character in "/%" if character in name]


def check_metadata(
    metadata: JsonObject, path: FieldPath, name_problems: NameCheck, version: KubeVersion
) -> Iterator[Violation]:
    if prefix := metadata.get("generateName"):
        for problem in name_problems(prefix, True):
            yield invalid(path.child("generateName"), prefix, problem)
    if name := metadata.get("name"):
        for problem in name_problems(name, False):
            yield invalid(path.child("name"), name, problem)
    else:
        yield required(path.child("name"), "name or generateName is required")
    if namespace := metadata.get("namespace"):
        for problem in names.dns1123_label(namespace):
            yield invalid(path.child("namespace"), namespace, problem)
    if (generation := metadata.get("generation", 0)) < 0:
        yield invalid(path.child("generation"), generation, "must be greater than or equal to 0")
    if labels := metadata.get("labels"):
        yield from _labels(labels, path.child("labels"))
    if annotations := metadata.get("annotations"):
        yield from _annotations(annotations, path.child("annotations"))
    if owners := metadata.get("ownerReferences"):
        yield from _owners(owners, path.child("ownerReferences"), version)
    if finalizers := metadata.get("finalizers"):
        yield from _finalizers(finalizers, path.child("finalizers"))


def check_metadata_write(
    metadata: JsonObject, old: JsonObject | None, version: KubeVersion
) -> Iterator[Violation]:
    """Yield the errors in an object's own metadata.

    `old` is None on create, when names are checked in full.
    """
    name_problems = subdomain_problems if old is None else path_segment_problems
    yield from check_metadata(metadata, METADATA, name_problems, version)
    if old and "deletionTimestamp" in old and (added := _added_finalizers(metadata, old)):
        detail = (
            "no new finalizers can be added if the object is being deleted, "
            f"found new finalizers {text_list(added).as_go}"
        )
        yield forbidden(METADATA.child("finalizers"), detail)


def changed_deletion(metadata: JsonObject, old: JsonObject) -> Iterator[Violation]:
    """Yield the errors of an update that sets what only a delete may. A stored time is kept."""
    for key in ("deletionTimestamp", "deletionGracePeriodSeconds"):
        is_kept = key == "deletionTimestamp" and key in old
        if key in metadata and metadata[key] != old.get(key) and not is_kept:
            yield immutable_field(metadata, key)


def immutable_field(metadata: JsonObject, key: str) -> Violation:
    return invalid(METADATA.child(key), metadata[key], "field is immutable")


def finalizer_warnings(
    metadata: JsonObject, old_metadata: JsonObject, version: KubeVersion
) -> Iterator[str]:
    for name in _added_finalizers(metadata, old_metadata):
        if "/" not in name and name not in BUILT_IN_FINALIZERS:
            lacks_only_a_path = "." in name and version.has(Feature.FINALIZER_PATH_ADVICE)
            advice = "including a path (/) " if lacks_only_a_path else ""
            yield (
                f"metadata.finalizers: {go_text.quote(name)}: prefer a domain-qualified finalizer "
                f"name {advice}to avoid accidental conflicts with other finalizer writers"
            )


def _added_finalizers(metadata: JsonObject, old_metadata: JsonObject) -> list[str]:
    return sorted({*metadata.get("finalizers", ())} - {*old_metadata.get("finalizers", ())})


def _each_bad_label(
    path: FieldPath, part: str | int, value: str, problems: Iterable[str]
) -> Iterator[Violation]:
    for problem in problems:
        error = invalid(path.pointing_at(part), value, names.in_newer_words(problem))
        yield error.before(CelFeature.LABEL_KEY_WORDING, problem)


def _labels(labels: dict[str, str], path: FieldPath) -> Iterator[Violation]:
    for key, value in labels.items():
        yield from _each_bad_label(path, key, key, names.qualified_name(key))
        yield from _each_bad_label(path, key, value, names.label_value(value))


def _annotations(annotations: dict[str, str], path: FieldPath) -> Iterator[Violation]:
    for key in annotations:
        yield from _each_bad_label(path, key, key, names.qualified_name(key.lower()))
    size = sum(len((key + value).encode()) for key, value in annotations.items())
    if size > MAX_ANNOTATION_BYTES:
        older = f"must have at most {MAX_ANNOTATION_BYTES} bytes"
        yield too_long(path, MAX_ANNOTATION_BYTES).before(Feature.ONE_WORDING_FOR_TOO_LONG, older)


def _finalizers(finalizers: list[str], path: FieldPath) -> Iterator[Violation]:
    for index, name in enumerate(finalizers):
        yield from _each_bad_label(path, index, name, names.qualified_name(name))
    if "orphan" in finalizers and "foregroundDeletion" in finalizers:
        detail = "finalizer orphan and foregroundDeletion cannot be both set"
        yield invalid(path, text_list(finalizers), detail)


def _owners(owners: list[JsonObject], path: FieldPath, version: KubeVersion) -> Iterator[Violation]:
    is_indexed = version.has(Feature.INDEXED_OWNER_ERRORS)
    controller = ""
    for index, owner in enumerate(owners):
        at = path.index(index) if is_indexed else path.pointing_at(index)
        for key in ("apiVersion", "kind", "name", "uid"):
            if not (_version_in(owner[key]) if key == "apiVersion" else owner[key]):
                yield _incomplete_owner(at.child(key), key, owner[key], version)
        if (owner["apiVersion"], owner["kind"]) == ("v1", "Event"):
            detail = "/v1, Kind=Event is disallowed from being an owner"
            yield invalid(at, _owner_text(owner), detail)
        if owner.get("controller") and controller:
            texts = [_owner_text(owner) for owner in owners]
            value = GoValue(
                "[]v1.OwnerReference{" + ", ".join(text.as_go for text in texts) + "}",
                "[" + ",".join(text.as_json for text in texts) + "]",
            )
            detail = (
                'Only one reference can have Controller set to true. Found "true" in references '
                f"for {controller} and {owner['kind']}/{owner['name']}"
            )
            yield invalid(path.pointing_at(index), value, detail)
        elif owner.get("controller"):
            controller = f"{owner['kind']}/{owner['name']}"


def _version_in(api_version: str) -> str:
    return api_version.rpartition("/")[2] if api_version.count("/") < 2 else ""


def _incomplete_owner(path: FieldPath, key: str, value: str, version: KubeVersion) -> Violation:
    empty = "must not be empty"
    if version.has(Feature.INDEXED_OWNER_ERRORS):
        malformed = invalid(path, value, "must be <group>/<version> or <version>")
        return malformed if value else required(path, empty)
    if key == "apiVersion":
        return invalid(path, value, f"version {empty}")
    return invalid(path, value, empty).before(Feature.SHORTER_ERROR_DETAILS, f"{key} {empty}")


def _owner_text(owner: JsonObject) -> GoValue:
    """Return an owner reference as the server prints it.

    Before 1.34 the server prints memory addresses for the flags; we print their values.
    """
    texts = {"apiVersion": "APIVersion", "kind": "Kind", "name": "Name", "uid": "UID"}
    flags = {"controller": "Controller", "blockOwnerDeletion": "BlockOwnerDeletion"}
    as_go = [f"{field}:{go_text.quote(owner[key])}" for key, field in texts.items()] + [
        f"{field}:(*bool)({go_text.plain(owner.get(key, 'nil'))})" for key, field in flags.items()
    ]
    as_json = [f'"{key}":{go_text.marshal(owner[key])}' for key in texts | flags if key in owner]
    return GoValue("v1.OwnerReference{" + ", ".join(as_go) + "}", "{" + ",".join(as_json) + "}")
