"""For each written rule, a valid object and the same with that rule broken."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import yaml

from upgradegate._kube.go.json_decoding import decode_past_errors
from upgradegate._kube.objects import deep_copy, value_at
from upgradegate._schema.built_in.checks import Target, targets
from upgradegate._schema.built_in.judging import Judgement
from upgradegate._schema.built_in.places import Reading
from upgradegate._schema.built_in.rulebook import rules_of, sections, written_rules
from upgradegate._schema.built_in.table import KindName, find_kind

# For each format, a value that does not fit and one that only just does.
SAMPLES = {
    "amount": ("-1", "0"),
    "annotationKey": ("a b", "Example.com/A"),
    "base64Json": ("YWJj", "e30="),
    "cidr": ("192.0.2.1", "192.0.2.0/24"),
    "cleanPath": ("/a//b", "/a/..b"),
    "configKey": ("a/b", ".A_b"),
    "containerResource": ("gpu", "ephemeral-storage"),
    "countOrPercent": ("1", "101%"),
    "dns1035Label": ("1a", "a1"),
    "dnsLabel": ("a.b", "1a"),
    "dnsSubdomain": ("a_b", "1.a"),
    "dnsSubdomainOrPrefix": ("a_b", "ab-"),
    "endpointIp": ("127.0.0.1", "192.0.2.9"),
    "envName": ("A=", "1 a"),
    "filePath": ("..a", "a/..b"),
    "headerName": ("a_b", "X-1"),
    "host": ("a.*.com", "*.a"),
    "ip": ("a", "10.0.0.99"),
    "json": ("a", "{}"),
    "labelValue": ("a b", "A_b"),
    "noBacksteps": ("/a/../b", "/a/..b"),
    "paddedCidr": ("a", "192.0.2.0/24 "),
    "pathSegment": ("a/b", "a:B"),
    "plainEnvName": ("1a", "a.b-c"),
    "port": (65536, 65535),
    "portName": ("a" * 16, "a" * 15),
    "positiveAmount": ("0", "1m"),
    "qualifiedName": ("a b", "example.com/A"),
    "quotaResource": ("deployments.apps", "limits.ephemeral-storage"),
    "relativePath": ("/a", "..a"),
    "rootedName": ("A", "a."),
    "schedule": ("0 0 * * 7", "@every 1h"),
    "share": ("101%", "100%"),
    "smallBytes": ({"a": "YWJj" * 349526}, {"a": "YWJj" * 349525}),
    "smallTexts": ({"a": "a" * (2**20 + 1)}, {"a": "a" * (2**20 - 3)}),
    "sysctl": ("A", "net/a_b"),
    "timeZone": ("Europe/Atlantis", "Etc/GMT+1"),
}


class Example(NamedTuple):
    """`old` is what an update replaces. `error` is ours for `refused`."""

    old: dict | None
    accepted: dict
    refused: dict
    error: object


@cache
def valid_objects():
    objects = yaml.load(Path(__file__).with_name("valid.yaml").read_text(), yaml.CSafeLoader)
    return [deep_copy(obj) | {"metadata": {"name": f"valid-{n}"}} for n, obj in enumerate(objects)]


def kind_of(obj, release):
    return find_kind(KindName(obj["apiVersion"], obj["kind"]), release)


def read(obj, release):
    kind = kind_of(obj, release)
    return Reading(kind, decode_past_errors(kind.go_type, obj)[0], ())


def judge(obj, old, release):
    return Judgement(read(obj, release), old and read(old, release), release)


def all_rules():
    rules = (rule for struct in sections() for rule in written_rules(struct))
    return [rule for rule in rules if rule.check != "unchecked"]


def is_in(rule, release):
    return any(each is rule for each in rules_of(rule.struct, release))


def with_value(obj, parts, value):
    """A copy with a value set, or removed if it is None. What leads to it is made."""
    if not parts:
        return value
    part, *rest = parts
    if isinstance(part, int):
        items = list(obj or ())
        items[part : part + 1] = [with_value(next(iter(items[part:]), None), rest, value)]
        return items
    changed = (obj or {}) | {part: with_value((obj or {}).get(part), rest, value)}
    return {key: item for key, item in changed.items() if item is not None}


def _patched(value, patch):
    if not isinstance(patch, dict):
        return patch
    value = value if isinstance(value, dict) else {}
    merged = value | {key: _patched(value.get(key), item) for key, item in patch.items()}
    return {key: item for key, item in merged.items() if item is not None}


def _altered(value):
    if isinstance(value, dict):
        key = max(value, key=lambda key: (key in ("onExitCodes", "values", "readOnly"), key))
        return value | {key: _altered(value[key])}
    if isinstance(value, list):
        return [_altered(value[0]), *value[1:]]
    if isinstance(value, bool | int):
        return (not value) if isinstance(value, bool) else value + 1
    others = {"Never": "Always", "ReadWriteOnce": "ReadWriteMany", "YWJj": "YQ=="}
    return others.get(value, f"1{value}" if value.endswith("Gi") else f"{value}b")


def _values(rule, written):
    """A value that breaks the rule, and those that may just keep it."""
    setting = rule.data[rule.check]
    match rule.check:
        case "format":
            bad, *good = SAMPLES[setting]
        case "range":
            bad, good = (setting[1] + 1 if setting[1:] else setting[0] - 1), setting[::-1]
        case "values":
            bad, good = "Bogus", setting[::-1]
        case "immutable" if "value" not in rule.data:
            bad, good = written if written is None else _altered(written), []
        case "atLeastOne":
            names = setting.split()
            kept = names[2:] if names[0] == "all" else (written or {}).keys() - set(names)
            bad, good = {key: item for key, item in (written or {}).items() if key in kept}, []
        case _:
            bad, good = None, []
    return rule.data.get("value", bad), good


def _attempts(rule, obj, place):
    """Yield ways to break the rule at one place, each with ways to keep it."""
    if "example" in rule.data:
        patched = _patched(value_at(obj, place.parts), rule.data["example"])
        yield with_value(obj, place.parts, patched), []
        return
    ends_in_items = rule.steps[-1:] in (("[]",), ("{}",))
    steps = rule.steps[:-1] if ends_in_items else rule.steps
    for parts, holder, *_ in targets(Target(*place, None, True), steps):
        if rule.check == "unique":
            end = (
                max(n for n, part in enumerate(parts) if isinstance(part, int))
                if not ends_in_items
                else len(parts)
            )
            if items := value_at(obj, parts[:end]):
                yield with_value(obj, parts[:end], [*items, items[0]]), []
            continue
        bad, good = _values(rule, value_at(obj, parts))
        if rule.steps[-1:] == ("{}",):
            sample = next(iter(holder.values()), "YWJj" if "ata" in parts[-1] else "1")
            made = [with_value(obj, (*parts, key), sample) for key in (bad, *good)]
        else:
            item = 0 if isinstance(holder, list) else ends_in_items and next(iter(holder), "cpu")
            at = (*parts, item) if ends_in_items else parts
            made = [with_value(obj, at, value) for value in (bad, *good)]
        yield made[0], made[1:]


@cache
def _places(release):
    return [(obj, place) for obj in valid_objects() for place in read(obj, release).places]


def example_of(rule, release):
    """The first way to break the rule, or None. A way that breaks no other rule comes first."""
    is_update, found = rule.only == "update", None
    for obj, place in _places(release):
        old = obj if is_update else None
        attempts = _attempts(rule, obj, place) if place.fields.struct == rule.struct else ()
        for refused, others in attempts:
            judgement = judge(refused, old, release)
            assert not judgement.undecided, judgement.undecided
            breaches = [*judgement.refused, *(each for each, _ in judgement.doubtful)]
            with suppress(StopIteration):
                error = next(each.error for each in breaches if each.rule is rule)
                kept = (each for each in others if not judge(each, old, release).refused)
                example = Example(old, next(kept, obj), refused, error)
                if len(breaches) == 1:
                    return example
                found = found or example
    return found
