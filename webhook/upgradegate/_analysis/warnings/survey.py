"""All the warnings of a CRD, each examined once however many versions and fields repeat it."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeAlias

from upgradegate._analysis.causes import Cause
from upgradegate._analysis.codes import CrdWarningCode
from upgradegate._analysis.messages import borrowed_note, refusal_notes
from upgradegate._analysis.rules import reads_of
from upgradegate._analysis.specs import with_spec
from upgradegate._analysis.steps import Step, send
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
from upgradegate._schema.errors import ROOT, FieldPath

# A parent's rules may shield one copy of a shared type and not the next.
_COPIES_EXAMINED = 3
# These matter little where only the author's own controller writes.
_MILD_IN_STATUS = (
    CrdWarningCode.UNGUARDED_FIELD,
    CrdWarningCode.UNKNOWN_FORMAT,
    CrdWarningCode.ESCAPABLE_RULE,
    CrdWarningCode.LOOSE_PATTERN,
    CrdWarningCode.IGNORED_KEYWORD,
)
# A template repeats the rules of another kind, and they are mended in that kind's own CRD.
_TEMPLATE = re.compile(r"[tT]emplates?(\[\*\])?\.spec\b")
_OF_RULES = (CrdWarningCode.UNGUARDED_FIELD, CrdWarningCode.ESCAPABLE_RULE)
# A node with no other keyword than these has no warning.
_PLAIN = frozenset({"type", "description", "default"})


class Fault(NamedTuple):
    """A warning at one field, in all the versions that have it there."""

    code: CrdWarningCode
    path: FieldPath
    warning: CrdWarning
    cause: Cause


_Copy: TypeAlias = tuple[Site, Suspicion]


def find_warnings(crd: Crd, release: KubeVersion, ignored: Collection[str] = ()) -> Iterator[Fault]:
    """Yield the faults of a CRD that the server accepts."""
    code = CrdWarningCode.TOO_LARGE_TO_APPLY
    if code not in ignored and (warning := size_warning(crd.document.data, release)):
        cause = Cause("it is too large for client-side apply", key=code)
        yield Fault(code, ROOT.child("metadata", "name"), warning, cause)
    copies: defaultdict[Hashable, list[_Copy]] = defaultdict(list)
    for site in _sites(crd, release):
        for suspect in _suspects(site):
            if (code := _code_at(site, suspect.code)) not in ignored:
                copies[code, suspect.code, suspect.copy_key].append(
                    (site, suspect._replace(code=code))
                )
    for alike in copies.values():
        for place, (site, suspect) in enumerate(islice(alike, _COPIES_EXAMINED)):
            if warning := suspect.examine():
                yield from _faults(_like_a_real_object(warning, site), alike[place:])
                break


def _code_at(site: Site, code: CrdWarningCode) -> CrdWarningCode:
    """Return a code that is off by default, where the place makes a fault matter little."""
    if code in _MILD_IN_STATUS and site.is_in_a_status:
        return CrdWarningCode.LAX_STATUS
    if code in _OF_RULES and _TEMPLATE.search(site.field):
        return CrdWarningCode.RULE_IN_TEMPLATE
    return code


def _like_a_real_object(warning: CrdWarning, site: Site) -> CrdWarning:
    """Give the witness a `spec`, if that changes no answer."""
    if not warning.example or not (fuller := with_spec(warning.example.witness, site.search)):
        return warning
    steps: list[Step] = []
    for step in fuller:
        steps.append(send(site.search.resource, step.write, step.object, steps))
        if steps[-1].result.message != step.result.message:
            return warning
    return warning._replace(example=warning.example._replace(witness=steps))


def _faults(warning: CrdWarning, copies: Sequence[_Copy]) -> Iterator[Fault]:
    """Yield a fault for each field among the copies. The warning is that of the first."""
    examined, first = copies[0]
    by_field: dict[tuple[str, str], list[_Copy]] = {}
    for site, suspect in copies:
        by_field.setdefault((site.field, suspect.unsaid), []).append((site, suspect))
    for (field, unsaid), alike in by_field.items():
        versions = tuple(dict.fromkeys(site.search.resource.version for site, _ in alike))
        notes = [borrowed_note(examined.field)] * (field != examined.field)
        notes += _refusals(warning, examined.release)
        notes += [f"also in {', '.join(versions[1:])}"] * bool(versions[1:])
        message = f"{field}: {warning.message}" if field else warning.message
        key, own = warning.cause or first.copy_key, alike[0][1]
        # The examined field is shown before its copies, as the witness is its own.
        rank = (field != examined.field, *own.rank)
        cause = Cause(warning.message, unsaid, field, versions, key, rank=rank)
        yield Fault(first.code, own.path, warning._replace(message=message, notes=notes), cause)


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
