"""What `check` says of a release: its exit code, its text and its JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from upgradegate._commands.check.results import DryRun, Result, starts_a_rollout
from upgradegate._commands.live import Enforcement
from upgradegate._kube.objects import JsonObject


@dataclass(frozen=True)
class Report:
    runs: list[DryRun]
    # Why the release could never be admitted in one go.
    clashes: list[str]
    enforcement: Enforcement
    # How many were left out.
    hooks: int = 0
    warnings: Sequence[str] = ()

    @property
    def counts(self) -> Counter[Result]:
        return Counter(run.result for run in self.runs)

    @property
    def is_admitted(self) -> bool:
        return self.counts[Result.ADMITTED] == len(self.runs) and not self.clashes

    @property
    def exit_code(self) -> int:
        return 2 if self.counts[Result.UNCHECKED] else int(not self.is_admitted)

    def lines(self) -> Iterator[tuple[str, str]]:
        """A label and a text for each refusal, rollout, warning and clash."""
        for run in self.runs:
            if run.refusal:
                yield run.result, f"{run.title}: {run.refusal.message}"
            elif run.held_until:
                yield run.result, f"{run.title}: is held until {run.held_until}"
            elif starts_a_rollout(self.enforcement.gates, run):
                yield run.result, f"{run.title}: starts a rollout"
            for warning in run.warnings:
                yield "warning", f"{run.title}: {warning}"
        for clash in self.clashes:
            yield Result.DENIED, f"the release cannot be admitted in one go: {clash}"

    def summary(self) -> str:
        counts = self.counts
        parts = [f"{counts[Result.ADMITTED]} of {len(self.runs)} would be admitted"]
        if not self.enforcement.judges_the_caller:
            parts[0] += " with no gate asked"
        problems = (Result.DENIED, Result.REFUSED, Result.UNCHECKED)
        parts += [f"{counts[each]} {each}" for each in problems if counts[each]]
        if self.hooks:
            parts.append(f"{self.hooks} {'hook' if self.hooks == 1 else 'hooks'} left out")
        if self.clashes:
            parts.append("but not together")
        return ", ".join(parts)

    def as_json(self) -> JsonObject:
        return {
            "admitted": self.is_admitted,
            "objects": [_as_json(run, self.enforcement) for run in self.runs],
            "clashes": self.clashes,
            "warnings": self.warnings,
            "summary": {each.value: self.counts[each] for each in Result} | {"hooks": self.hooks},
        }


def _as_json(run: DryRun, enforcement: Enforcement) -> JsonObject:
    manifest = run.manifest
    return {
        "apiVersion": manifest.data["apiVersion"],
        "kind": manifest.kind,
        "namespace": manifest.namespace or None,
        "name": manifest.name or None,
        "result": run.result,
        "message": run.refusal.message if run.refusal else None,
        "mayClear": bool(run.refusal and run.refusal.may_clear),
        "startsRollout": not run.refusal and starts_a_rollout(enforcement.gates, run),
        "held": not run.refusal and bool(run.held_until),
        "opensAt": run.refusal.opens_at if run.refusal else None,
        "warnings": run.warnings,
    }
