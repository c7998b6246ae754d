"""What the server itself warns of when a CRD is created, or would in a later release."""

import re
from collections.abc import Iterator
from functools import partial

from upgradegate._analysis.codes import CrdWarningCode
from upgradegate._analysis.pairs import non_scalars_in_set
from upgradegate._analysis.warnings.sites import CrdWarning, Site, Suspicion
from upgradegate._kube.files import did_you_mean
from upgradegate._kube.go.text import quote
from upgradegate._kube.releases import Feature, KubeVersion
from upgradegate._schema.tree import LIST_TYPE, Schema
from upgradegate._schema.write import Formats, format_names

_NONSENSE = "?! ?!"


def suspects(site: Site) -> Iterator[Suspicion]:
    node = site.node
    in_junctors = (each for child in node.children if child.is_nested for each in child.subtree())
    for each in (node, *in_junctors):
        if each.format and _is_unrecognized(each, Formats(site.release)):
            mend = _mend(each, site.release)
            code = CrdWarningCode.UNKNOWN_FORMAT if mend else CrdWarningCode.IDLE_KEYWORD
            examine = partial(_unknown_format, site, each, mend)
            yield Suspicion(code, (each.type, each.format), each.at("format"), examine)
    if holds := non_scalars_in_set(node):
        examine = partial(_set_of_non_scalars, holds)
        yield Suspicion(
            CrdWarningCode.SET_OF_NON_SCALARS, (node.key, holds), node.at(LIST_TYPE), examine
        )


def _is_unrecognized(node: Schema, formats: Formats) -> bool:
    """Return whether the server drops the node's format."""
    # Releases before 1.34 ignore the same formats of strings, without a word.
    is_looked_at = node.type == "string" or formats.version.has(Feature.NUMBER_FORMATS)
    return is_looked_at and not formats.kept(node)


def _mend(node: Schema, release: KubeVersion) -> str:
    """Return how to get the check that the format was meant as, or "" if it is only a label."""
    written = node.format
    if node.type != "string":
        return ""
    if re.search(r"[\[^$\\]", written):
        return "rename it to `pattern`"
    if written.startswith("k8s-") and written in format_names(node.type, max(KubeVersion)):
        return f"remove it and use a pattern or a rule, as {release} is too old to check it"
    known = format_names(node.type, release)
    # One wrong letter in three, as in `url`, is too much for `did_you_mean`.
    near = [name for name in known if name[:-1] == written[:-1]]
    return f'did you mean "{near[0]}"?' if len(near) == 1 else did_you_mean(written, known)


def _unknown_format(site: Site, node: Schema, mend: str) -> CrdWarning:
    return CrdWarning(
        f"unrecognized format {quote(node.format)}, which checks nothing",
        mend or "remove it, and check the value with another keyword or a rule",
        site.accepted_with([_NONSENSE]) if site.node.type == "string" else None,
    )


def _set_of_non_scalars(holds: str) -> CrdWarning:
    unsupported = "is not supported by server-side apply or CEL validation rules"
    return CrdWarning(
        f"{LIST_TYPE}: set for items of type {quote(holds)} {unsupported}",
        f"write `{LIST_TYPE}: atomic`" + (", or make it a map with keys" * (holds == "object")),
    )
