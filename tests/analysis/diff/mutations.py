"""Seeded changes to real CRDs. Each kind changes a node in place, or returns False if it cannot."""

import random
from collections import Counter
from typing import NamedTuple

from upgradegate._analysis.codes import Effect
from upgradegate._analysis.diff.comparison import compare
from upgradegate._analysis.witness.constraints import fields_of
from upgradegate._kube.cel.nodes import Call
from upgradegate._kube.cel.parser import parse
from upgradegate._kube.files.document import Document
from upgradegate._kube.objects import deep_copy
from upgradegate._kube.releases import DEFAULT_RELEASE
from upgradegate._schema.declarations import escape
from upgradegate._schema.definition import Crd
from upgradegate._schema.install.defaults import default_errors
from upgradegate._schema.install.rules import compile_rules
from upgradegate._schema.install.schemas import schema_errors
from upgradegate._schema.tree import LIST_TYPE, MAP_KEYS, PRESERVES_UNKNOWN, RULES, Schema

TIGHTENINGS, LOOSENINGS = {}, {}


def kind(table, *needed, of=None):
    """For nodes that have the keywords, and the type."""

    def register(change):
        def fits(raw):
            return of in (None, raw.get("type")) and all(raw.get(each) for each in needed)

        table[change.__name__] = fits, change

    return register


def optional_fields(raw):
    taken = raw.get("required", ())
    fields = raw.get("properties", {}).items()
    return [name for name, field in fields if name not in taken and "default" not in field]


def add_rule(raw, rule):
    raw[RULES] = [*raw.get(RULES, ()), {"rule": rule}]


def operands(rule, operator):
    tree = parse(rule)
    is_joined = isinstance(tree, Call) and tree.function == f"_{operator}_"
    return (rule[: tree.offset], rule[tree.offset + 2 :]) if is_joined else None


def keep_one_operand(raw, rng, operator):
    entry = rng.choice(raw[RULES])
    parts = operands(entry["rule"], operator)
    return bool(parts) and entry.update(rule=rng.choice(parts))


def is_free_text(raw):
    return not raw.keys() & {"enum", "format"}


@kind(TIGHTENINGS, of="string")
def lower_max_length(raw, rng):
    raw["maxLength"] = rng.randint(raw.get("minLength", 1), max(raw.get("maxLength", 64) - 1, 1))
    return is_free_text(raw)


@kind(TIGHTENINGS, of="string")
def raise_min_length(raw, rng):
    raw["minLength"] = raw.get("minLength", 0) + rng.randint(2, 9)
    return is_free_text(raw)


@kind(TIGHTENINGS, of="string")
def replace_pattern(raw, rng):
    raw["pattern"] = rng.choice(["^[a-z]+$", "^[^.]{0,8}$", "^[A-Za-z0-9]*$"])
    return is_free_text(raw)


@kind(TIGHTENINGS, "pattern")
def narrow_pattern(raw, rng):
    before = raw["pattern"]
    raw["pattern"] = before.replace(*rng.choice([("0-9", "0-8"), ("a-z", "a-y"), ("*", "{0,5}")]))
    return raw["pattern"] != before and is_free_text(raw)


@kind(TIGHTENINGS, of="string")
def add_format(raw, rng):
    was_free = is_free_text(raw)
    raw["format"] = rng.choice(["uuid", "hostname", "ipv4", "email"])
    return was_free


@kind(TIGHTENINGS, of="string")
def add_enum(raw, rng):
    return is_free_text(raw) and raw.update(enum=["a", "b"])


@kind(TIGHTENINGS, "enum")
def remove_enum_value(raw, rng):
    raw["enum"].remove(rng.choice(raw["enum"]))
    return bool(raw["enum"])


@kind(TIGHTENINGS, of="integer")
def narrow_range(raw, rng):
    if rng.random() < 0.5:
        raw["minimum"] = raw.get("minimum", 0) + rng.randint(1, 5)
    else:
        raw["maximum"] = raw.get("maximum", 1000) - rng.randint(1, 5)
    return "enum" not in raw


@kind(TIGHTENINGS, of="integer")
def add_multiple_of(raw, rng):
    raw["multipleOf"] = rng.choice([2, 7])


@kind(TIGHTENINGS, of="array")
def lower_max_items(raw, rng):
    raw["maxItems"] = rng.randint(0, raw.get("maxItems", 20) - 1)
    return raw["maxItems"] >= raw.get("minItems", 0)


@kind(TIGHTENINGS, of="array")
def raise_min_items(raw, rng):
    raw["minItems"] = raw.get("minItems", 0) + rng.randint(1, 2)


@kind(TIGHTENINGS, "additionalProperties")
def lower_max_properties(raw, rng):
    raw["maxProperties"] = rng.randint(0, raw.get("maxProperties", 20) - 1)


@kind(TIGHTENINGS, of="array")
def make_a_set(raw, rng):
    return raw.get(LIST_TYPE, "atomic") == "atomic" and raw.update({LIST_TYPE: "set"})


@kind(TIGHTENINGS, "properties")
def require_field(raw, rng):
    names = optional_fields(raw)
    return bool(names) and raw.update(required=[*raw.get("required", ()), rng.choice(names)])


@kind(TIGHTENINGS, "properties")
def remove_field(raw, rng):
    name = rng.choice(list(raw["properties"]))
    del raw["properties"][name]
    raw["required"] = [each for each in raw.get("required", ()) if each != name]
    return not raw.get(PRESERVES_UNKNOWN)


@kind(TIGHTENINGS)
def change_type(raw, rng):
    other = {"string": "integer", "integer": "string", "boolean": "string"}.get(raw.get("type"))
    raw.clear()
    return bool(other) and raw.update(type=other)


@kind(TIGHTENINGS, "properties")
def add_one_of(raw, rng):
    names = optional_fields(raw)
    return len(names) > 1 and raw.update(oneOf=[{"required": [n]} for n in rng.sample(names, 2)])


@kind(TIGHTENINGS, "type")
def rule_immutable(raw, rng):
    is_immutable = "oldSelf" in str(raw.get(RULES))
    return not is_immutable and len(raw.get("enum", "ab")) > 1 and add_rule(raw, "self == oldSelf")


@kind(TIGHTENINGS, of="integer")
def rule_on_number(raw, rng):
    add_rule(
        raw,
        rng.choice(["self >= oldSelf", "self % 3 != 0", f"self != {raw.get('minimum', 0) + 3}"]),
    )
    return "enum" not in raw


@kind(TIGHTENINGS, of="string")
def rule_on_text(raw, rng):
    rules = ["!self.contains('1')", "self.size() < 6", "self.startsWith('x')", "self.matches('^a')"]
    return is_free_text(raw) and add_rule(raw, rng.choice(rules))


@kind(TIGHTENINGS, "properties")
def rule_across_fields(raw, rng):
    names = [escape(name) for name in optional_fields(raw)]
    forms = ["!(has(self.{}) && has(self.{}))", "!has(self.{}) || has(self.{})"]
    forms.append("!has(oldSelf.{0}) || has(self.{0})")
    return len(names) > 1 and add_rule(raw, rng.choice(forms).format(*rng.sample(names, 2)))


@kind(TIGHTENINGS, of="array")
def rule_on_items(raw, rng):
    names = [escape(name) for name in optional_fields(raw["items"])]
    return bool(names) and add_rule(raw, f"self.all(item, has(item.{rng.choice(names)}))")


@kind(TIGHTENINGS, RULES)
def rule_loses_alternative(raw, rng):
    return keep_one_operand(raw, rng, "||")


@kind(LOOSENINGS)
def widen_limit(raw, rng):
    limits = [each for each in raw if each[:3] in ("min", "max")]
    if not limits:
        return False
    keyword = rng.choice(limits)
    raw[keyword] += 1 if keyword.startswith("max") else -1
    return keyword == "minimum" or raw[keyword] >= 0


@kind(LOOSENINGS)
def remove_keyword(raw, rng):
    keywords = [each for each in ("enum", "pattern", "required", "minLength", RULES) if each in raw]
    return bool(keywords) and bool(raw.pop(rng.choice(keywords)))


@kind(LOOSENINGS, "enum", of="string")
def add_enum_value(raw, rng):
    raw["enum"].append("Another")


@kind(LOOSENINGS, "pattern")
def widen_pattern(raw, rng):
    before = raw["pattern"]
    wider = [f"({before})|^none$", before.replace("[a-z", "[A-Za-z"), before.replace("]+", "]*")]
    raw["pattern"] = rng.choice([*wider, before.replace("[0-9]", r"\d")])
    return raw["pattern"] != before


@kind(LOOSENINGS, "properties")
def add_optional_field(raw, rng):
    raw["properties"]["added"] = {"type": "string", "maxLength": 5}
    if rng.random() < 0.5:
        other = escape(rng.choice(list(raw["properties"])))
        add_rule(raw, f"!has(self.added) || (has(self.{other}) && self.added != 'x')")
    return not raw.get(PRESERVES_UNKNOWN)


@kind(LOOSENINGS, of="array")
def rule_on_added_field_of_items(raw, rng):
    if "properties" not in raw["items"] or raw["items"].get(PRESERVES_UNKNOWN):
        return False
    raw["items"]["properties"]["added"] = {"type": "boolean"}
    forms = ["self.all(x, !has(x.added) || x.added)", "self.filter(x, has(x.added)).size() <= 1"]
    return add_rule(raw, rng.choice(forms))


@kind(LOOSENINGS, RULES)
def rule_gains_alternative(raw, rng):
    entry = rng.choice(raw[RULES])
    names = [f"has(self.{escape(name)})" for name in raw.get("properties", ())]
    other = rng.choice(names or ["size(self) == 3"])
    entry["rule"] = rng.choice(["({0}) || {1}", "{1} || ({0})", "{1} ? true : ({0})"]).format(
        entry["rule"], other
    )


@kind(LOOSENINGS, RULES)
def rule_loses_conjunct(raw, rng):
    entry = rng.choice(raw[RULES])
    parts = operands(entry["rule"], "&&")
    # Without its `oldSelf`, what is left would run on create too.
    kept = [part for part in parts or () if ("oldSelf" in part) == ("oldSelf" in entry["rule"])]
    return bool(kept) and entry.update(rule=rng.choice(kept))


@kind(LOOSENINGS, RULES)
def reword_rule(raw, rng):
    entry = rng.choice(raw[RULES])
    rule = entry["rule"]
    forms = [f"(\n  {rule}\n)", f"!(!({rule}))", f"({rule}) ? true : false"]
    if parts := operands(rule, "||"):
        forms = ["({1}) || ({0})".format(*parts), "!(!({}) && !({}))".format(*parts)]
    entry.update(rule=rng.choice(forms), message="reworded")
    rng.shuffle(raw[RULES])


@kind(LOOSENINGS, "properties")
def move_rule_to_parent(raw, rng):
    name, field = rng.choice(list(raw["properties"].items()))
    if not field.get(RULES) or "old" in field[RULES][0]["rule"]:
        return False
    rule = field[RULES].pop(0)["rule"].replace("self", f"self.{escape(name)}")
    return add_rule(raw, f"!has(self.{escape(name)}) || ({rule})")


@kind(LOOSENINGS, "description")
def reword_description(raw, rng):
    raw["description"] = "Reworded."


class Mutant(NamedTuple):
    kind: str
    field: str
    old: Crd
    new: Crd

    def differences(self):
        return list(compare(self.old, self.new, DEFAULT_RELEASE))


def mutants(crds, kinds, count, seed):
    """The kinds take turns. A change that would not install is drawn again."""
    rng, names = random.Random(seed), list(kinds)
    nodes = {
        crd: [
            (field, node)
            for field, node in fields_of(crd.schemas[crd.storage_version])
            if field.split(".")[0] not in ("", "apiVersion", "kind", "metadata")
        ]
        for crd in crds
    }
    for number in range(count):
        name = names[number % len(names)]
        fits, change = kinds[name]
        for _ in range(200):
            old = rng.choice(crds)
            if not (fitting := [each for each in nodes[old] if fits(each[1].raw)]):
                continue
            field, node = rng.choice(fitting)
            changed = deep_copy(node.raw)
            if change(changed, rng) is False or changed == node.raw:
                continue
            data = replaced(old.document.data, node.location, changed)
            new = Crd(Document(old.document.source, data, None))
            if installs(new, field):
                yield Mutant(name, field, old, new)
                break


def replaced(data, path, value):
    if not path:
        return value
    changed = data.copy()
    changed[path[0]] = replaced(data[path[0]], path[1:], value)
    return changed


def installs(crd, field):
    """Lint only the changed node, and the rules and defaults above it: the rest takes long."""
    node = dict(fields_of(crd.schemas[crd.storage_version]))[field]
    above = node.lineage()[:-1]
    rules = (
        each for step in above if step.rules for each in compile_rules(step, DEFAULT_RELEASE.cel)
    )
    defaults = (error for step in above for error in default_errors(step, DEFAULT_RELEASE, ()))
    raw = node.raw
    for step in reversed(node.lineage()[1:]):
        kept = ("type", "maxItems", "maxProperties")
        holder = {key: step.parent.raw[key] for key in kept if key in step.parent.raw}
        if step.parent.list_type == "map":
            holder |= {LIST_TYPE: "map", MAP_KEYS: step.parent.map_keys}
            raw = step.raw
        raw = holder | {step.keyword: raw if step.key is None else {step.key: raw}}
    errors = schema_errors(Schema(raw), DEFAULT_RELEASE, has_status=False)
    return not (errors or any(each.error for each in rules) or any(defaults))


def outcome(differences):
    if any(each.effect.is_breaking and each.witness for each in differences):
        return "broken"
    effects = Counter(each.effect for each in differences)
    return (
        "undecided" if effects[Effect.UNDECIDED] or any(e.is_breaking for e in effects) else "safe"
    )
