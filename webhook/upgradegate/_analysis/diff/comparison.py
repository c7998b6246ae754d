"""The differences between two releases of a CRD: names, versions, subresources, then schemas."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from upgradegate._analysis.causes import Cause
from upgradegate._analysis.codes import Effect
from upgradegate._analysis.diff.differences import Difference
from upgradegate._analysis.diff.evidence import Evidence, WitnessFinder
from upgradegate._analysis.diff.schemas import CAN_BE_UPDATED, IS_STUCK, schema_differences
from upgradegate._analysis.diff.storage import unconverted, unserved_losses
from upgradegate._analysis.diff.stored import EndpointPair, lost_paths
from upgradegate._analysis.messages import refusal_notes
from upgradegate._analysis.pairs import NodePair, kept_field
from upgradegate._analysis.steps import replay
from upgradegate._analysis.witness import Placed
from upgradegate._kube.objects import DataPath, value_at
from upgradegate._kube.releases import Feature, KubeVersion
from upgradegate._schema.definition import Crd
from upgradegate._schema.errors import ROOT, Reason, Violation, invalid
from upgradegate._schema.tree import Schema


def compare(old: Crd, new: Crd, release: KubeVersion) -> Iterator[Difference]:
    for each in (*refusals_of_the_update(old, new, release), *withdrawn(old, new)):
        yield replace(each, cause=Cause(each.message, key=each.message))
    if old.kind != new.kind:
        # No object is of both kinds, so none can show anything more.
        return
    versions = [name for name in new.served_versions if name in old.served_versions]
    versions.sort(key=lambda name: name != new.storage_version)
    finders = [WitnessFinder(EndpointPair.of(old, new, name, release)) for name in versions]
    for finder in finders:
        version = finder.upgrade.new.version
        _require_few_new_rules(NodePair(old.schemas[version], new.schemas[version]), new)
        for each in version_differences(old, new, finder):
            key = each.message.replace(version, "")
            yield replace(each, cause=Cause(each.message, "", each.field, (version,), key))
    found = list(schema_differences(finders, old, new))
    yield from found
    dropped = {each.field for each in found if each.effect is Effect.DROPPED}
    for name in _stored_versions(old):
        if name in old.schemas and name in new.schemas and name not in versions:
            yield from unserved_losses(old, new, name, dropped)
    if versions and not new.has_conversion_webhook:
        known = old.storage_version if old.storage_version in versions else versions[0]
        for added in (name for name in new.served_versions if name not in versions):
            yield from unconverted(new, known, added, release)


def _require_few_new_rules(root: NodePair, new: Crd) -> None:
    """Raise InputError where the time would grow with the square of the number of rules."""
    for pair in root.changed():
        known = {entry["rule"] for entry in pair.old.rules}
        if sum(entry["rule"] not in known for entry in pair.new.rules) > _MOST_NEW_RULES:
            cause = f"more than {_MOST_NEW_RULES} rules of one field are new or changed"
            raise new.document.error(pair.new.location, f"{cause}, which is too many to compare")


# The witness of each rule meets every other rule of its field.
_MOST_NEW_RULES = 300
_VERSIONS = ("spec", "versions")
_STILL_STORED = (
    "missing from spec.versions; {0} was previously a storage version, and must remain in "
    "spec.versions until a storage migration ensures no data remains persisted in {0} and removes "
    "{0} from status.storedVersions"
)
_SCALE_PATHS = ("specReplicasPath", "statusReplicasPath", "labelSelectorPath")


def refusals_of_the_update(old: Crd, new: Crd, release: KubeVersion) -> Iterator[Difference]:
    """What the server says to an established CRD's update, and would not say to a create."""
    for path in (("spec", "scope"), ("spec", "names", "kind")):
        before, after = (value_at(crd.document.data, path) for crd in (old, new))
        if before != after:
            error = invalid(ROOT.join(path), after, "field is immutable")
            notes = [f"It was {before}. Deleting the CRD to replace it deletes all of its objects."]
            yield Difference(Effect.IMMUTABLE, error.render(release), path, error.path.text, notes)
    for index, name in enumerate(_stored_versions(old)):
        if name not in new.versions:
            at = ROOT.join(("status", "storedVersions", index))
            message = invalid(at, name, _STILL_STORED.format(name)).render(release)
            hint = f"keep {name} in spec.versions until its objects are migrated"
            yield Difference(Effect.IMMUTABLE, message, _VERSIONS, at.text, hint=hint)


def _stored_versions(crd: Crd) -> list[str]:
    """Return the versions that objects may be stored in."""
    # A CRD that was exported from a cluster knows its whole past.
    recorded = value_at(crd.document.data, ("status", "storedVersions"))
    return [name for name in dict.fromkeys([*(recorded or ()), crd.storage_version]) if name]


def _knows_its_past(crd: Crd) -> bool:
    return bool(value_at(crd.document.data, ("status", "storedVersions")))


def _if_once_stored(version: str) -> str:
    return f"is refused by any cluster whose storage version was once {version}"


def _location(crd: Crd, version: str, *below: str) -> DataPath:
    return (*_VERSIONS, list(crd.versions).index(version), *below)


def withdrawn(old: Crd, new: Crd) -> Iterator[Difference]:
    """Yield a difference for each version or name that clients lose."""
    for name in old.served_versions:
        message = f"{name} is no longer served, so its clients and manifests get a 404"
        if name in new.versions and name not in new.served_versions:
            yield Difference(Effect.NOT_SERVED, message, _location(new, name, "served"))
        elif name not in new.versions and name not in _stored_versions(old):
            notes = [f"The update {_if_once_stored(name)}."] * (not _knows_its_past(old))
            yield Difference(Effect.NOT_SERVED, message, _VERSIONS, notes=notes)
    for name in () if _knows_its_past(old) else old.versions:
        if name not in (*new.versions, *old.served_versions, old.storage_version):
            message = f"{name} is removed, so the update {_if_once_stored(name)}"
            hint = f"tell users to migrate, and to take {name} out of status.storedVersions, first"
            yield Difference(Effect.MAYBE_STORED, message, _VERSIONS, hint=hint)
    before, after = _names(old), _names(new)
    for key, names in before.items():
        if (gone := [name for name in names if name not in after[key]]) and old.kind == new.kind:
            message = f"{key} loses {', '.join(gone)}, which clients and scripts may use"
            path = ("spec", "names", key)
            yield Difference(Effect.ENDPOINT, message, path, ".".join(path))
    if old.has_conversion_webhook != new.has_conversion_webhook and len(new.versions) > 1:
        if new.has_conversion_webhook:
            message = "versions are now converted by a webhook, whose results cannot be checked"
        else:
            message = "versions are no longer converted by a webhook: only apiVersion is changed"
        yield Difference(Effect.ENDPOINT, message, ("spec", "conversion"), "spec.conversion")


def _names(crd: Crd) -> dict[str, Sequence[str]]:
    names = crd.document.data["spec"]["names"]
    return {
        "singular": [names.get("singular") or crd.kind.lower()],
        "listKind": [names.get("listKind") or f"{crd.kind}List"],
        "shortNames": names.get("shortNames") or (),
        "categories": names.get("categories") or (),
    }


def version_differences(old: Crd, new: Crd, finder: WitnessFinder) -> Iterator[Difference]:
    version, release = finder.upgrade.new.version, finder.upgrade.new.kube_version
    subresources = _location(new, version, "subresources")
    yield from _status(finder, subresources)
    yield from _scale(finder, (*subresources, "scale"))
    before, after = (
        [entry.get("jsonPath") for entry in crd.versions[version].get("selectableFields") or ()]
        for crd in (old, new)
    )
    gone = [path.removeprefix(".") for path in before if path and path not in after]
    if gone and release.has(Feature.SELECTABLE_FIELDS):
        message = f"{', '.join(gone)} ({version}): no longer selectable, so lists by it are refused"
        error = Violation(ROOT, Reason.BAD_REQUEST, detail=f"field label not supported: {gone[0]}")
        notes = refusal_notes([error], release)
        location = _location(new, version, "selectableFields")
        yield Difference(Effect.NOT_SERVED, message, location, gone[0], notes)


def _under_both_crds(finder: WitnessFinder, placed: Placed) -> Evidence:
    new, bare = finder.upgrade.new, finder.writes(placed.object)
    accepted = finder.with_spec(bare)
    again, bare_again = replay(new, accepted, "new"), replay(new, bare, "new")
    # Another change may refuse the spec that was added.
    if again[-1].result.message != bare_again[-1].result.message:
        accepted, again = bare, bare_again
    lost = lost_paths(accepted[-1].result.stored, again[-1].result.stored)
    return Evidence(accepted, again, again[-1].result.errors, list(lost), [placed.path])


def _with_evidence(found: Difference, proof: Evidence, finder: WitnessFinder) -> Difference:
    stuck = finder.stuck_writes(proof)
    notes = refusal_notes(proof.refusals, finder.upgrade.new.kube_version)
    return replace(
        found,
        effect=Effect.STUCK if stuck else found.effect,
        notes=[*notes, f"{IS_STUCK if stuck else CAN_BE_UPDATED}."],
        witness=[*proof.accepted, *proof.again, *stuck],
        focus=proof.focus,
    )


def _status(finder: WitnessFinder, location: DataPath) -> Iterator[Difference]:
    old, new, _ = finder.upgrade
    if old.has_status == new.has_status or not kept_field(old.schema, "status"):
        return
    node = old.schema.properties.get("status")
    tried = (_under_both_crds(finder, each) for each in (finder.holding(node) if node else ()))
    proof = next((each for each in tried if each.refusals or each.lost), None)
    if old.has_status:
        effect, change = Effect.NOT_SERVED, "is removed, so writes to it get a 404"
    else:
        effect, change = Effect.DROPPED, "is new, so a status in a create or an update is dropped"
    message = f"status ({new.version}): the status subresource {change}"
    found = Difference(effect, message, (*location, "status"), "status")
    yield _with_evidence(found, proof, finder) if proof else found


def _scale(finder: WitnessFinder, location: DataPath) -> Iterator[Difference]:
    old, new, _ = finder.upgrade
    if old.scale and not new.scale:
        message = f"the scale subresource of {new.version} is removed, so autoscalers get a 404"
        yield Difference(Effect.NOT_SERVED, message, location)
    for setting in _SCALE_PATHS if new.scale else ():
        before, after = ((each.scale or {}).get(setting) for each in (old, new))
        if before == after:
            continue
        field, at = str(after or before).removeprefix("."), (*location, setting)
        node = after and _node_at(old.schema, field.split("."))
        wrong: Sequence[Any] = (1, {}) if setting == "labelSelectorPath" else (-1, 2**31, "1", 0.5)
        held = finder.holding(node, *wrong) if node else ()
        tried = (_under_both_crds(finder, each) for each in held)
        blamed = (p for p in tried if any(error.path.text == after for error in p.refusals))
        if proof := next(blamed, None):
            message = f"{field} ({new.version}): it is now the {setting} of the scale subresource, "
            message += "so a write that was accepted is refused"
            yield _with_evidence(Difference(Effect.REFUSED, message, at, field), proof, finder)
        elif before:
            message = f"{setting} of {new.version} was {before}, and is now {after or 'not set'}"
            yield Difference(Effect.ENDPOINT, message, at, field)


def _node_at(node: Schema | None, names: Sequence[str]) -> Schema | None:
    for name in names:
        node = node and node.properties.get(name)
    return node
