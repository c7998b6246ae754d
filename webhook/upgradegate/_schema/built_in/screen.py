"""A quick look that shows most rules to be kept. Only the others are run, with paths and CEL."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

from upgradegate._schema.built_in.formats import FORMATS
from upgradegate._schema.built_in.places import UNKNOWN, Fields
from upgradegate._schema.built_in.rulebook import Rule

IsKept: TypeAlias = Callable[[Fields], bool]


def screen_for(rule: Rule) -> IsKept:
    """Return a test that is true only of a struct that keeps the rule."""
    steps, setting = rule.steps, rule.data[rule.check]
    if rule.check == "required" and len(steps) == 1:
        return lambda fields: bool(fields.get(steps[0]))
    if rule.check == "atMostOne" and not steps:
        return lambda fields: len(rule.among(fields)) < 2
    if rule.check == "atLeastOne" and not steps:
        return lambda fields: any(map(fields.get, rule.among(fields)))
    if rule.check == "format" and not rule.needs and len(steps) == 1:
        return lambda fields: _fits(setting, fields[steps[0]])
    if not rule.needs:
        return lambda _: False
    match rule.check:
        case "format":
            return lambda fields: all(_fits(setting, each) for each in _written(fields, steps))
        case "values":
            return lambda fields: all(
                each is UNKNOWN or each in setting for each in _written(fields, steps)
            )
        case "range":
            least, most = setting[0], setting[1] if setting[1:] else 2**63
            return lambda fields: all(
                each is UNKNOWN or least <= each <= most for each in _written(fields, steps)
            )
        case "unique":
            return lambda fields: len(_written(fields, steps)) < 2
    return lambda fields: not _written(fields, steps)


def _written(fields: Fields, steps: Sequence[str]) -> list[Any]:
    values: list[Any] = [fields]
    for step in steps:
        holders, values = values, []
        for holder in holders:
            if holder is UNKNOWN:
                continue
            if step[0] not in "[{" or step[2:]:
                if (value := holder.get(step.strip("[]"))) is not None:
                    values.append(value)
            else:
                values += holder.values() if step == "[]" and type(holder) is dict else holder
    return values


def _fits(name: str, value: Any) -> bool:
    return type(value) in (str, int) and _scalar_fits(name, value)


@lru_cache(maxsize=4096)
def _scalar_fits(name: str, value: str | int) -> bool:
    return not FORMATS[name](value)
