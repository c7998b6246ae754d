"""Drafts as the text of a suite."""

from collections.abc import Iterator, Sequence
from textwrap import indent

from upgradegate._commands.generate.drafts import RefusedCase, VersionDraft
from upgradegate._commands.generate.sharing import Spelling, share_objects
from upgradegate._commands.test.case import SECTIONS, Case
from upgradegate._commands.test.expectations import stored_object
from upgradegate._commands.test.repeats import folded
from upgradegate._kube.files import dump_yaml
from upgradegate._kube.files.writing import dump_yaml_line
from upgradegate._kube.objects import JsonObject
from upgradegate._schema.definition import Crd

_HEADER = "# Written by `upgradegate generate`. The cases record what the CRD does: review them."


def suite_text(
    crd: Crd, crd_path: str, drafts: Sequence[VersionDraft], *, accepted: set[str]
) -> str:
    """The versions in `accepted` get no case for their minimal object."""
    sections: dict[str, list[str]] = {section: [] for section in ("objects", *SECTIONS)}
    for draft in drafts:
        wants_minimal = draft.version not in accepted
        for section, entry in _version_entries(crd, draft, wants_minimal=wants_minimal):
            sections[section].append(entry)
    objects = sections.pop("objects")
    lines = [_HEADER, _entry("crdName", crd.name)]
    lines += [_entry("crd", crd_path)] if crd_path else []
    lines += ["objects:", *objects] if objects else []
    lines += ["tests:"]
    for section, cases in sections.items():
        lines += [f"  {section}:", *cases] if cases else []
    if unreached := [
        f"# - {each.name}: {each.reason}" for draft in drafts for each in draft.unreached
    ]:
        lines += ["", "# These have no case:", *unreached]
    return "\n".join(lines)


def _version_entries(
    crd: Crd, draft: VersionDraft, *, wants_minimal: bool
) -> Iterator[tuple[str, str]]:
    """The text of each named object and case, after the key that it goes under."""
    prefix = f"{draft.version}-" if len(crd.served_versions) > 1 else ""
    name, minimal = f"{prefix}minimal", draft.minimal
    bases = [(name, minimal.initial)] if minimal else []
    spelt = [(refusal, _spellings(refusal.case, bases)) for refusal in draft.refusals]
    if minimal and (wants_minimal or spelt):
        yield "objects", _block_entry(name, folded(minimal.initial))
        about = [(each.constraint.node, one) for each, both in spelt for one in both.values()]
        shared = share_objects(about, crd.schemas[draft.version], draft.search, bases[0], prefix)
        yield from (("objects", f"  {_entry(key, each.written)}") for key, each in shared.items())
    if minimal and wants_minimal:
        yield "onCreate", "\n".join(_minimal_case(minimal, name))
    for refusal, spellings in spelt:
        section = "onUpdate" if "updated" in spellings else "onCreate"
        yield section, "\n".join(_refused_case(refusal, spellings))


def _spellings(case: Case, bases: list[tuple[str, JsonObject]]) -> dict[str, Spelling]:
    spellings = {"initial": Spelling(case.initial, bases)}
    if case.updated is not None:
        spellings["updated"] = Spelling(case.updated, [("initial", case.initial)])
    return spellings


def _minimal_case(case: Case, name: str) -> Iterator[str]:
    expectation = stored_object(case, case.expected or {})
    return _case_lines(
        case.name, {"initial": name, "expected": expectation.as_parts or expectation.value}
    )


def _refused_case(refusal: RefusedCase, spellings: dict[str, Spelling]) -> Iterator[str]:
    case = refusal.case
    entries = {key: spelling.written for key, spelling in spellings.items()}
    entries |= {"expectedError": case.expected_error}
    entries |= {"expectedStatusError": case.expected_status_error}
    yield from _case_lines(case.name, {key: value for key, value in entries.items() if value})
    if refusal.others:
        more = f", and {len(refusal.others) - 1} more" if refusal.others[1:] else ""
        yield f"    # Here too, {refusal.others[0]}{more}"


def _case_lines(name: str, entries: JsonObject) -> Iterator[str]:
    yield f"  - {_entry('name', name)}"
    yield from (f"    {_entry(key, value)}" for key, value in entries.items())


def _block_entry(key: str, value: object) -> str:
    # A last text that ends in blank lines makes PyYAML close the document.
    return indent(dump_yaml({key: value}).removesuffix("\n").removesuffix("\n..."), "  ")


def _entry(key: str, value: object) -> str:
    """Outside brackets, less text needs quotes."""
    if isinstance(value, str) and value.isprintable():
        return dump_yaml({key: value}).removesuffix("\n")
    return f"{dump_yaml_line(key)}: {dump_yaml_line(value)}"
