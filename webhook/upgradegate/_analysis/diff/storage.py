"""What one version does to the objects of another, as all of them share one store."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain

from upgradegate._analysis.causes import Cause
from upgradegate._analysis.codes import Effect
from upgradegate._analysis.diff.differences import Difference
from upgradegate._analysis.diff.stored import EndpointPair
from upgradegate._analysis.diff.suspects import REMOVED, Suspect, default_change, drops, suspects_in
from upgradegate._analysis.pairs import NodePair
from upgradegate._analysis.witness import fields_of
from upgradegate._kube.objects import same
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.definition import Crd

CONVERSION_HINT = "if a Kustomize patch adds the conversion webhook, compare the built CRDs"


def suspects_in_storage(upgrade: EndpointPair, old: Crd, new: Crd) -> Iterator[Suspect]:
    """Yield what the storage version newly prunes or defaults, where no webhook converts."""
    before, after = upgrade.old.schema, upgrade.new.schema
    old_store, new_store = upgrade.old.storage_schema or before, upgrade.new.storage_schema
    if new_store is None or same(old_store.raw, new_store.raw):
        return
    store = f"the storage version {new.storage_version}"
    known = {(it.field, it.change) for it in chain(drops(before, old_store), drops(before, after))}
    change = f"{store} does not keep it and no webhook converts it"
    for each in drops(before, new_store):
        removals = {(step.field, REMOVED) for step in each.pair.lineage()}
        if known.isdisjoint({(each.field, each.change), *removals}):
            yield replace(each, change=change, is_in_storage=True)
    # A default of the served version is applied first, and so hides that of the storage version.
    exposed = {field for field, node in fields_of(after) if node.default is None}
    exposed &= {field for field, node in fields_of(before) if node.default is None}
    where = f" in {store}" * (old.storage_version != new.storage_version)
    for pair in NodePair(old_store, new_store).changed():
        if pair.field in exposed and (suspect := default_change(pair)):
            yield replace(suspect, change=suspect.change + where)


def unserved_losses(old: Crd, new: Crd, name: str, known: Collection[str]) -> Iterator[Difference]:
    """Yield what objects lose that are stored in a version which is not compared.

    The server prunes by that version before it converts. `known` fields are reported already.
    """
    for each in drops(old.schemas[name], new.schemas[name]):
        fields = {each.field, *(step.field for step in each.pair.lineage())}
        if not each.is_precaution and fields.isdisjoint(known):
            words = f"{each.change}, so its data is dropped"
            yield Difference(
                Effect.DROPPED,
                f"{each.field or 'the object'} ({name}): {words}",
                each.location,
                each.field,
                [f"Objects are stored in {name}, which prunes them even if it is not served."],
                cause=Cause(words, field=each.field, versions=(name,), key=words),
            )


def unconverted(new: Crd, known: str, added: str, release: KubeVersion) -> Iterator[Difference]:
    """Yield where a newly served version may not suit the objects of a known one."""
    # What a storage version drops or defaults has its own findings.
    is_stored = added == new.storage_version
    effects = [Effect.REFUSED, *([] if is_stored else [Effect.DROPPED, Effect.DEFAULT])]
    for each in suspects_in(NodePair(new.schemas[known], new.schemas[added]), release):
        if each.effect in effects and not each.is_precaution:
            words = f"from {known} to the new {added}, {each.change}"
            yield Difference(
                Effect.VERSIONS_DIFFER,
                f"{each.field or 'the object'}: {words}, and no webhook converts between them",
                each.location,
                each.field,
                [f"Clients of {added} get the objects of {known} with only another apiVersion."],
                CONVERSION_HINT,
                cause=Cause(words, each.unsaid_text, each.field, (added,), (known, added)),
            )
