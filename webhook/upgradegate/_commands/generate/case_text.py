"""What a generated case is called, and which words of the server's refusal it expects."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from upgradegate._analysis.messages import field_name
from upgradegate._analysis.witness import Constraint, Theme, Twin
from upgradegate._commands.generate.packing import Pack
from upgradegate._commands.test.expectations import END_OF_ERROR
from upgradegate._kube.releases import KubeVersion
from upgradegate._kube.text import printable
from upgradegate._schema.errors import OMITTED, Reason, Violation
from upgradegate._schema.tree import LIST_TYPE

_FAULTS = {
    "required": "lacks {}",
    "enum": "is not in its enum",
    "type": "is no integer",
    "pattern": "does not match its pattern",
    "format": "is not in the format {}",
    "minLength": "is shorter than {}",
    "maxLength": "is longer than {}",
    "minItems": "has fewer items than {}",
    "maxItems": "has more items than {}",
    "minProperties": "has fewer properties than {}",
    "maxProperties": "has more properties than {}",
    "minimum": "breaks its minimum of {}",
    "maximum": "breaks its maximum of {}",
    "multipleOf": "is no multiple of {}",
    LIST_TYPE: "has a duplicate",
}
_THEMES = {
    Theme.RULES: "passes its rules",
    Theme.ENUMS: "takes values of its enums",
    Theme.LARGEST_VALUES: "takes its largest values",
    Theme.LONGEST_LISTS: "takes its most items",
    Theme.SMALLEST_VALUES: "takes its smallest values",
    Theme.REPEATS: "takes items that are alike",
    Theme.OMISSIONS: "does without optional fields",
}
_LONGEST_NAMED_RULE = 70
_LONGEST_EXPECTED_RULE = 120


def case_names(constraints: Iterable[Constraint]) -> Iterator[str]:
    """Yield a name for each constraint's case, in order, and no two alike."""
    return _numbered(map(_case_name, constraints))


def pack_names(packs: Iterable[Pack]) -> Iterator[str]:
    def name(pack: Pack) -> str:
        words = "passes its rules in an update" if pack.draft[1:] else _THEMES[pack.theme]
        return printable(f"{field_name(pack.node) or 'the object'} {words}")

    return _numbered(map(name, packs))


def passing_name(rule: Constraint) -> str:
    return printable(f"{rule.field or 'the object'} passes {_rule_words(rule)}")


def twin_name(twin: Twin) -> str:
    return printable(f"{field_name(twin.node) or 'the object'} is accepted {twin.label}")


def _numbered(names: Iterable[str]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for name in names:
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name} #{seen[name]}"


def expected_text(error: Violation, constraint: Constraint, *, in_status: bool) -> str:
    """A part of the error that says which constraint failed, in words that every release uses."""
    if constraint.keyword == "rule":
        # Releases differ in the value that they show between the field and the message.
        message = "" if error.older_details else error.detail
        return _first_words(message, _LONGEST_EXPECTED_RULE) or _heading(error)
    if constraint.keyword == "pattern":
        # No few texts could tell a pattern from every looser one, but the error quotes it.
        return error.detail
    if constraint.keyword == "enum" and error.detail:
        return f"{error.detail}{END_OF_ERROR}"
    if constraint.keyword == "type":
        # Some releases name the format in place of the type.
        return "".join(error.detail.partition(" must be of type")[:2])
    if constraint.keyword == "format":
        return error.detail.partition(': "')[0]
    if error.reason is Reason.INVALID:
        return error.detail
    # In a status write, older releases start the path below `status`.
    return _heading(error).removeprefix("status").lstrip(".: ") if in_status else _heading(error)


def _heading(error: Violation) -> str:
    """Return an error's field and reason, such as `spec.name: Too long`."""
    return replace(error, value=OMITTED, detail="", older_details=()).render(max(KubeVersion))


def _case_name(constraint: Constraint) -> str:
    field = constraint.field or "the object"
    if constraint.keyword != "rule":
        fault = _FAULTS.get(constraint.keyword, f"breaks its {constraint.keyword}")
        return printable(f"{field} {fault.format(constraint.value)}")
    return printable(f"{field} breaks {_rule_words(constraint)}")


def _rule_words(rule: Constraint) -> str:
    message = rule.node.rules[int(rule.place[-1])].get("message") or rule.value
    whole = " ".join(message.split())
    words = _first_words(whole, _LONGEST_NAMED_RULE)
    return f'"{words}{"" if words == whole else " ..."}"'


def _first_words(text: str, limit: int) -> str:
    line = text.partition("\n")[0].rstrip()
    return line if len(line) <= limit else line[: limit + 1].rsplit(" ", 1)[0]
