"""What becomes of an object that was stored under the old CRD."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

from upgradegate._analysis.codes import Effect
from upgradegate._analysis.diff.differences import Difference
from upgradegate._analysis.pairs import NodePair, non_scalars_in_set
from upgradegate._analysis.steps import Step, without_status
from upgradegate._kube.objects import DataPath, JsonObject
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.definition import Crd
from upgradegate._schema.errors import ROOT, Violation
from upgradegate._schema.outcome import RULES_NOT_CHECKED, FieldValidation
from upgradegate._schema.write import WritePath

_FINALIZER = "example.com/cleanup"
_STUCK = "The object is stuck: even the removal of a finalizer is refused."
_REFUSED_AFRESH = "This is refused when it is written afresh, as in a restore from a backup."
_NOT_STUCK = "The stored object can still be updated elsewhere, and have a finalizer removed."


class EndpointPair(NamedTuple):
    """One version's endpoint, before and after."""

    old: WritePath
    new: WritePath
    after: WritePath
    """The new one, as it reads what the old one stored: through the old storage version."""

    @classmethod
    def of(cls, old: Crd, new: Crd, version: str, release: KubeVersion) -> "EndpointPair":
        before, now = old.resource(version, release), new.resource(version, release)
        stored_as = old.storage_version
        if new.has_conversion_webhook or stored_as not in new.schemas:
            return cls(before, now, now)
        schema = None if stored_as == version else new.schemas[stored_as]
        return cls(before, now, now._replace(storage_schema=schema))


def with_finalizer(obj: JsonObject) -> JsonObject:
    return {**obj, "metadata": {**obj["metadata"], "finalizers": [_FINALIZER]}}


def finalizer_removal(resource: WritePath, stored: JsonObject) -> Step:
    """Read the object and write it back without its finalizer, as a client does."""
    metadata = stored["metadata"].items()
    kept = {name: value for name, value in metadata if name not in ("finalizers", "generation")}
    sent = {**resource.read(stored), "metadata": kept}
    return Step("update", sent, resource.update(sent, with_finalizer(stored)), "new")


def lost_paths(before: Any, after: Any, path: DataPath = ()) -> Iterator[DataPath]:
    """The outermost values that are gone, and the nulls that a default has replaced."""
    if type(before) is dict and type(after) is dict:
        for name, item in before.items():
            if name not in after:
                yield (*path, name)
            elif path or name != "metadata":
                yield from lost_paths(item, after[name], (*path, name))
    elif type(before) is list and type(after) is list:
        for index, pair in enumerate(zip(before, after, strict=False)):
            yield from lost_paths(*pair, (*path, index))
    elif before is None and after is not None:
        yield path


def harm_to(stored: JsonObject, upgrade: EndpointPair) -> Iterator[Difference]:
    """What the upgrade does to one real object. Locations are in that object."""
    old, new, after = upgrade
    stored = old.read(stored)
    release = new.kube_version
    for path in lost_paths(stored, new.read(after.read(stored))):
        field = str(ROOT.join(path))
        message = f"{field}: its value is dropped when the object is next read or written"
        yield Difference(Effect.DROPPED, message, path, field)
    for path in _unappliable(NodePair(old.schema, new.schema), stored):
        field = str(ROOT.join(path))
        message = f"{field}: server-side apply now refuses the object, as a set takes only scalars"
        yield Difference(Effect.APPLY, message, path, field)
    blocking = _only_new(*(finalizer_removal(each, stored).result.errors for each in (old, after)))
    afresh = _only_new([*_errors_afresh(old, stored), *blocking], _errors_afresh(new, stored))
    for effect, errors, notes in (
        (Effect.STUCK, blocking, [_STUCK]),
        (Effect.REFUSED, afresh, [_REFUSED_AFRESH] if blocking else [_REFUSED_AFRESH, _NOT_STUCK]),
    ):
        for each in errors:
            yield Difference(effect, each.render(release), each.path.parts, each.path.text, notes)


def _unappliable(pair: NodePair, value: Any, path: DataPath = ()) -> Iterator[DataPath]:
    """Yield the lists with items in them that have become sets of objects or of lists."""
    if pair.is_same or not value or type(value) not in (dict, list):
        return
    if non_scalars_in_set(pair.new) and not non_scalars_in_set(pair.old):
        yield path
    children: dict[Hashable, NodePair] = {child.name: child for child in pair.children}
    for key, item in value.items() if type(value) is dict else enumerate(value):
        if child := children.get(key) or pair.elements:
            yield from _unappliable(child, item, (*path, key))


def _errors_afresh(resource: WritePath, stored: JsonObject) -> Sequence[Violation]:
    """Return the errors of a restore from a backup, unknown fields aside."""
    errors = resource.create(stored, FieldValidation.IGNORE).errors
    if resource.has_status and "status" in stored:
        bare = without_status(stored)
        errors = [*errors, *resource.update_status(stored, bare, FieldValidation.IGNORE).errors]
    return errors


def _only_new(before: Sequence[Violation], after: Sequence[Violation]) -> list[Violation]:
    """Return the errors that `before` lacks, comparing by field and keyword and not by words."""

    def kind(error: Violation) -> Hashable:
        keywords = [part for part in error.constraint or () if isinstance(part, str)]
        return error.path.parts, error.reason, *keywords[-1:]

    known = Counter(map(kind, before))
    found = []
    for error in after:
        known[kind(error)] -= 1
        if known[kind(error)] < 0 and error is not RULES_NOT_CHECKED:
            found.append(error)
    return found
