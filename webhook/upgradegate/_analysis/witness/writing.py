"""The writes that store a draft, and what the write path says to them."""

from upgradegate._analysis.witness.problems import Problem, problems_in
from upgradegate._analysis.witness.repair import JudgedDraft
from upgradegate._analysis.witness.slots import NEW, OLD, Draft, Slot
from upgradegate._analysis.witness.steps import Step, Witness, replay, send, without_status
from upgradegate._kube.objects import DataPath, JsonObject, same
from upgradegate._schema.write.resource import WritePath


def writes(resource: WritePath, obj: JsonObject) -> list[Step]:
    """A create and, where only the subresource can store the object's status, a status write."""
    is_apart = resource.has_status and "status" in obj
    steps = [send(resource, "create", without_status(obj) if is_apart else obj)]
    if is_apart and steps[0].accepted:
        steps.append(send(resource, "status", obj, steps))
    return steps


def accepting(resource: WritePath, draft: Draft) -> JudgedDraft:
    """Judges an object that is meant to be stored."""
    steps = writes(resource, draft[NEW])
    return JudgedDraft(draft, _problems(resource, steps, NEW), steps[-1].accepted, steps)


def refusing(
    resource: WritePath, draft: Draft, location: DataPath, accepted_by: WritePath | None
) -> JudgedDraft:
    """Judges a draft whose last write is meant to be refused for one constraint."""
    if len(draft) > OLD and _takes_two_writes(resource, *draft):
        # An update keeps the stored status, so a rule that reads both needs the status first.
        new, old = draft
        judged = _refusing(resource, [new, old | {"status": new["status"]}], location, accepted_by)
        if judged.usable:
            return judged
    return _refusing(resource, draft, location, accepted_by)


def _takes_two_writes(resource: WritePath, new: JsonObject, old: JsonObject) -> bool:
    return (
        resource.has_status
        and "status" in new
        and not same(new["status"], old.get("status"))
        and not same(without_status(new), without_status(old))
    )


def _refusing(
    resource: WritePath, draft: Draft, location: DataPath, accepted_by: WritePath | None
) -> JudgedDraft:
    steps = writes(resource, draft[-1])
    old_steps = len(steps) if len(draft) > OLD else 0
    if old_steps:
        if not steps[-1].accepted:
            return JudgedDraft(draft, _problems(resource, steps, OLD), False)
        steps = _updated(resource, steps, draft)
    problems = _problems(resource, steps, NEW)
    others = [problem for problem in problems if problem.location != location]
    usable = len(others) < len(problems)
    if accepted_by and not (again := replay(accepted_by, steps))[-1].accepted:
        side = OLD if len(again) <= old_steps else NEW
        return JudgedDraft(draft, _problems(accepted_by, again, side) + others, False)
    return JudgedDraft(draft, others, usable, steps)


def _updated(resource: WritePath, steps: list[Step], draft: Draft) -> list[Step]:
    new, old = draft
    if not resource.has_status or same(new.get("status"), old.get("status")):
        return [*steps, send(resource, "update", new, steps)]
    if not same(without_status(new), without_status(old)):
        steps = [*steps, send(resource, "update", new, steps)]
    return [*steps, send(resource, "status", new, steps)] if steps[-1].accepted else steps


def _problems(resource: WritePath, steps: Witness, side: int) -> list[Problem]:
    return problems_in(steps[-1].result.errors, Slot(resource.schema, (side,)))
