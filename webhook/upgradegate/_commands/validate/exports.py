"""An update that carries fields which only the server sets, as an export does.

On a create, kubectl and Helm clear `resourceVersion`, and the server clears the others. On an
update they all arrive, by a replace and by either kind of apply.
"""

from collections.abc import Iterator

from upgradegate._commands.findings import Finding, Severity
from upgradegate._commands.manifests import finding_at
from upgradegate._commands.validate.recreation import may_be_recreated
from upgradegate._commands.validate.unknown_values import may_hold_unknown_values
from upgradegate._kube.files import Document
from upgradegate._kube.objects import JsonObject
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.errors import bad_request
from upgradegate._schema.metadata import (
    METADATA,
    MalformedMetadata,
    changed_deletion,
    decode_metadata,
    immutable_field,
)
from upgradegate._schema.prepare import differs


def server_set_fields(
    document: Document, old: JsonObject, release: KubeVersion, *, is_history: bool
) -> Iterator[Finding]:
    """Yield errors where the old object is the cluster's, and warnings where that may differ."""
    try:
        sent, stored = (
            decode_metadata(e.get("metadata"), METADATA)[0] for e in (document.data, old)
        )
    except MalformedMetadata:
        return
    errors = [immutable_field(sent, "uid")] if differs("uid", sent, stored) else []
    errors += changed_deletion(sent, stored)
    if differs("resourceVersion", sent, stored):
        stale = "metadata.resourceVersion is not the old object's, and a server refuses a stale one"
        errors.append(bad_request(METADATA.child("resourceVersion"), stale))
    for error in errors:
        key = str(error.path.parts[-1])
        if may_hold_unknown_values(f"{sent[key]} {stored.get(key)}"):
            continue
        # Any write moves the resourceVersion, so the manifest's may be the later one.
        is_sure = not (
            key == "resourceVersion" or is_history or may_be_recreated(document.data, old)
        )
        yield finding_at(
            document,
            error.path.parts,
            error.reason if is_sure else "MayBeRefused",
            error.render(release),
            severity=Severity.ERROR if is_sure else Severity.WARNING,
            field=error.path.text,
            hint="the server sets this field; remove it",
        )
