"""All the warnings of a CRD, each once however many versions and fields repeat it."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from itertools import islice

from upgradegate._analysis.codes import CrdWarningCode
from upgradegate._analysis.messages import listed, refusal_notes
from upgradegate._analysis.rules import reads_of
from upgradegate._analysis.warnings import (
    contradictions,
    enum_literals,
    guards,
    keywords,
    patterns,
    server_warnings,
    transitions,
)
from upgradegate._analysis.warnings.sites import CrdWarning, Site, Suspicion
from upgradegate._analysis.warnings.size import size_warning
from upgradegate._analysis.witness import Search
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.definition import Crd

# A parent's rules may shield one copy of a shared type and not the next.
_COPIES_EXAMINED = 3
_COPIES_NAMED = 3
# A node with no other keyword than these has no warning.
_PLAIN = frozenset({"type", "description", "default"})


def find_warnings(
    crd: Crd, release: KubeVersion, ignored: Collection[str] = ()
) -> Iterator[tuple[CrdWarningCode, CrdWarning]]:
    """Yield the warnings about a CRD that the server accepts, each after its code."""
    code = CrdWarningCode.TOO_LARGE_TO_APPLY
    if code not in ignored and (warning := size_warning(crd.document.data, release)):
        yield code, warning
    copies: defaultdict[Hashable, list[tuple[Site, Suspicion]]] = defaultdict(list)
    for site in _sites(crd, release):
        for suspect in _suspects(site):
            if suspect.code not in ignored:
                copies[suspect.code, suspect.copy_key].append((site, suspect))
    found: dict[Hashable, tuple[CrdWarningCode, CrdWarning, list[Site]]] = {}
    for key, alike in copies.items():
        for place, (_, suspect) in enumerate(islice(alike, _COPIES_EXAMINED)):
            if warning := suspect.examine():
                *_, sites = found.setdefault(warning.cause or key, (suspect.code, warning, []))
                sites += (site for site, _ in alike[place:])
                break
    for code, warning, sites in found.values():
        message = f"{field}: {warning.message}" if (field := sites[0].field) else warning.message
        notes = [*_refusals(warning, release), *_elsewhere(sites)]
        yield code, warning._replace(message=message, notes=notes)


def _sites(crd: Crd, release: KubeVersion) -> Iterator[Site]:
    """Yield the nodes to check, the stored version first: its witnesses need no conversion."""
    for name in sorted(crd.served_versions, key=lambda name: name != crd.storage_version):
        search = Search(crd.resource(name, release))
        for node in crd.schemas[name].subtree():
            if not (node.is_nested or _PLAIN.issuperset(node.raw)):
                yield Site(search, node)


def _suspects(site: Site) -> Iterator[Suspicion]:
    for check in (server_warnings, keywords, contradictions, patterns):
        yield from check.suspects(site)
    for index, entry in enumerate(site.node.rules):
        reads = reads_of(site.node, entry)
        yield from guards.suspects(site, index, reads)
        yield from enum_literals.suspects(site, index, reads)
        yield from transitions.suspects(site, index, reads)


def _refusals(warning: CrdWarning, release: KubeVersion) -> list[str]:
    steps = warning.example.witness if warning.example else ()
    errors = (error for step in steps for error in step.result.errors if error.constraint)
    return refusal_notes(errors, release)


def _elsewhere(sites: Sequence[Site]) -> Iterator[str]:
    _, *fields = dict.fromkeys(site.field or "the root" for site in sites)
    _, *versions = dict.fromkeys(site.search.resource.version for site in sites)
    if fields:
        yield f"also at {listed(fields, _COPIES_NAMED)}"
    if versions:
        yield f"also in {', '.join(versions)}"
