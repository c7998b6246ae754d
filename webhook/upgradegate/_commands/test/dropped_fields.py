"""Fields of a case's objects that the CRD lacks. Without them, the case may test nothing."""

from collections.abc import Iterator, Sequence

from upgradegate._commands.findings import Finding, Severity
from upgradegate._commands.test.objects import locate_field
from upgradegate._commands.test.runner import CaseRun, by_case
from upgradegate._commands.test.suite import Case
from upgradegate._kube.files import Position, did_you_mean
from upgradegate._kube.objects import DataPath, JsonObject
from upgradegate._schema.errors import Reason, UnknownField
from upgradegate._schema.outcome import FieldValidation
from upgradegate._schema.write import prune


def dropped_fields(runs: Sequence[CaseRun], mode: FieldValidation) -> Iterator[Finding]:
    if mode is FieldValidation.IGNORE:
        return
    severity = Severity.ERROR if mode is FieldValidation.STRICT else Severity.WARNING
    # Cases share named objects, and a field is mended where it was written.
    reported: set[tuple[Position, str]] = set()
    for case, case_runs in by_case(runs):
        for key, field in _dropped(case, case_runs):
            hint = did_you_mean(str(field.path.parts[-1]), field.known)
            position, name = locate_field(case.parts[key], field.path.parts), field.path.text
            # A case that spells out the stored object may be about this very pruning.
            if (hint or case.expected is None) and (position, name) not in reported:
                reported.add((position, name))
                yield Finding.at(
                    case.document.source,
                    position,
                    Reason.UNKNOWN_FIELD,
                    f"{case.name}: {field} is dropped from {key}",
                    severity=severity,
                    field=name,
                    hint=hint,
                )


def _dropped(case: Case, runs: Sequence[CaseRun]) -> list[tuple[str, UnknownField]]:
    # A patched CRD stores `initial`, and may well have fields that this one lacks.
    objects = {"initial": None if case.patches else case.initial, "updated": case.updated}
    return [(key, f) for key, obj in objects.items() if obj for f in _unknown_to_all(obj, runs)]


def _unknown_to_all(obj: JsonObject, runs: Sequence[CaseRun]) -> list[UnknownField]:
    """Return the fields that every CRD file prunes. One behind a feature gate is in only some."""
    common: dict[DataPath, UnknownField] | None = None
    for run in runs:
        unknown = prune(run.crd.schemas[run.version], obj, is_resource=True)[1]
        found = {field.path.parts: field for field in unknown}
        common = found if common is None else {at: common[at] for at in common if at in found}
        if not common:
            break
    return list((common or {}).values())
