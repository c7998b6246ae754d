"""Schemas with one constraint tightened, loosened or deleted, and whether that changes behaviour.

Mutations are made in the text of the schema, and know nothing of how suites are generated.
"""

import re
from contextlib import suppress
from typing import NamedTuple

from upgradegate._analysis.automata import Undecidable, counterexample
from upgradegate._analysis.messages import field_name
from upgradegate._analysis.witness.constraints import constraints_at, fields_of
from upgradegate._analysis.witness.search import Search
from upgradegate._kube.cel.checker import check, types
from upgradegate._kube.cel.errors import CompileError
from upgradegate._kube.cel.features import GATE_FEATURES
from upgradegate._kube.cel.patterns import PatternError, compile_pattern
from upgradegate._schema.declarations import Declaration, escape
from upgradegate._schema.tree import LIST_TYPE, MAP_KEYS, RULES, Schema
from upgradegate._schema.write.ratchet import ABSENT


class Mutation(NamedTuple):
    """`changes` are the node's new keywords, with None for one that is deleted."""

    kind: str
    changes: dict


class Mutant(NamedTuple):
    node: Schema
    mutation: Mutation

    def __str__(self):
        changes = self.mutation.changes
        if RULES in changes:
            sides = (self.node.rules, changes[RULES]), (changes[RULES], self.node.rules)
            changes = [[each["rule"] for each in one if each not in other] for one, other in sides]
        return f"{field_name(self.node)}: {self.mutation.kind}: {changes}"

    def applied(self, resource):
        """Return the write path with this mutation, and the mutated node in it."""
        changed = self.node.raw | self.mutation.changes
        raw = {keyword: value for keyword, value in changed.items() if value is not None}
        _, *steps = self.node.lineage()
        for step in reversed(steps):
            held = step.parent.raw[step.keyword]
            raw = step.parent.raw | {
                step.keyword: raw if step.key is None else held | {step.key: raw}
            }
        node = root = Schema(raw, resource.schema.path)
        for step in steps:
            node = node.child(step.keyword, step.key)
        return resource._replace(schema=root), node


def _enums(node):
    if values := node.raw.get("enum"):
        yield [Mutation("enum deleted", {"enum": None})]
        if node.type == "string":
            grown = ([*values[:at], "Added", *values[at:]] for at in (0, len(values)))
            yield [Mutation("enum value added", {"enum": each}) for each in grown]
        if values[1:]:
            shrunk = ([each for each in values if each != lost] for lost in values)
            yield [Mutation("enum value removed", {"enum": each}) for each in shrunk]


def _limits(*keywords):
    def mutations(node):
        for keyword in (each for each in keywords if each in node.raw):
            limit = node.raw[keyword]
            yield [Mutation(f"{keyword} deleted", {keyword: None})]
            yield [Mutation(f"{keyword} + 1", {keyword: limit + 1})]
            if limit or keyword in ("minimum", "maximum"):
                yield [Mutation(f"{keyword} - 1", {keyword: limit - 1})]

    return mutations


_PATTERN_EDITS = {
    r"^\^|\$$": "",
    r"(?<=[\])])\+": "*",
    r"(?<=[\])])\*": "+",
    r"(?<=[\])])\?": "",
    r"a-z|A-Z|0-9": "_",
    r"(?<!\\)\]": "_]",
}


def _edited(text, edits, within=None):
    """Return the text with one match of one edit replaced, for each match in `within`."""
    return [
        text[: found.start()] + (new(found[0]) if callable(new) else new) + text[found.end() :]
        for old, new in edits.items()
        for found in re.finditer(old, within or text)
    ]


def _patterns(node):
    if pattern := node.raw.get("pattern"):
        yield [Mutation("pattern deleted", {"pattern": None})]
        edited = filter(_is_pattern, _edited(pattern, _PATTERN_EDITS))
        yield [Mutation("pattern edited", {"pattern": each}) for each in edited]


def _is_pattern(text):
    with suppress(PatternError):
        return bool(compile_pattern(text))


def _formats(node):
    if node.format and node.type == "string":
        yield [Mutation("format deleted", {"format": None})]
        yield [Mutation("format changed", {"format": each}) for each in ("date", "uuid")]


def _required(node):
    names = node.raw.get("required") or []
    rest = ([each for each in names if each != lost] for lost in names)
    yield [Mutation("required removed", {"required": each}) for each in rest]
    optional = [name for name, each in node.properties.items() if not each.is_resource_field]
    more = ([*names, name] for name in optional if name not in names)
    yield [Mutation("required added", {"required": each}) for each in more]


def _list_types(node):
    if node.list_type != "atomic":
        yield [Mutation("list made atomic", {LIST_TYPE: "atomic", MAP_KEYS: None})]
    elif node.items and node.items.type not in ("object", "array"):
        yield [Mutation("list made a set", {LIST_TYPE: "set"})]
    if node.map_keys[1:]:
        rest = ([each for each in node.map_keys if each != lost] for lost in node.map_keys)
        yield [Mutation("list key removed", {MAP_KEYS: each}) for each in rest]


def _defaults(node):
    if (default := node.default) is not None:
        yield [Mutation("default deleted", {"default": None})]
        near = {bool: lambda: not default, int: lambda: default + 1, str: lambda: default + "a"}
        others = node.raw.get("enum") or ([near[type(default)]()] if type(default) in near else [])
        yield [Mutation("default changed", {"default": each}) for each in others if each != default]


def _types(node):
    others = {"string": ["integer"], "integer": ["string", "number"], "boolean": ["string"]}
    if not node.is_resource_field:
        yield [Mutation(f"type made {each}", {"type": each}) for each in others.get(node.type, [])]


_STRING = re.compile(r'''r?""".*?"""|r?"(?:\\.|[^"\\])*"|r?'(?:\\.|[^'\\])*\'''', re.DOTALL)
_OPERATOR_EDITS = {
    "&&": "||",
    r"\|\|": "&&",
    "==": "!=",
    "!=": "==",
    "<=|>=": lambda found: found[0],
    "[<>](?!=)": lambda found: found + "=",
    "!(?!=)": "",
    r"\ball\(": "exists(",
    r"\bexists\(": "all(",
    r"\bexists_one\(": "exists(",
    r"\b(starts|ends)With\(": "contains(",
}


def _rule_edits(node, rule):
    code = _STRING.sub(lambda found: "'" + "_" * (len(found[0]) - 2) + "'", rule)
    yield "made false", ["false"]
    yield "made true", ["true"]
    yield "operator changed", _edited(rule, _OPERATOR_EDITS, code)
    numbers = [{r"\b[0-9]+\b": lambda found, by=by: str(int(found) + by)} for by in (1, -1)]
    literals = [text for edits in numbers for text in _edited(rule, edits, code)]
    literals += _edited(rule, {r"\btrue\b": "false", r"\bfalse\b": "true"}, code)
    ends = (
        found.end() - (3 if found[0].endswith('"""') else 1) for found in _STRING.finditer(rule)
    )
    yield "literal changed", literals + [f"{rule[:end]}x{rule[end:]}" for end in ends]
    yield "clause dropped", list(_without_a_clause(rule, code))
    clauses = [f"{sign}has(self.{escape(name)})" for name in node.properties for sign in ("", "!")]
    if node.type in ("string", "array"):
        clauses = ["size(self) < 2", "size(self) > 1"]
    yield "clause added", [f"({rule}) {joint} {each}" for each in clauses for joint in ("&&", "||")]


def _without_a_clause(rule, code):
    def end_of_clause(at, step):
        depth = 0
        while 0 <= at < len(code):
            depth += step * ((code[at] in "([{") - (code[at] in ")]}"))
            is_choice = code[at] == "?" and code[at - 1] not in ".["
            if depth < 0 or (depth == 0 and (code[at] in "&|,:" or is_choice)):
                break
            at += step
        return at

    for joint in re.finditer(r"&&|\|\|", code):
        yield rule[: joint.start()] + " " + rule[end_of_clause(joint.end(), 1) :]
        yield rule[: end_of_clause(joint.start() - 1, -1) + 1] + rule[joint.end() :]


def _rules(node):
    for index, entry in enumerate(node.rules):
        before, after = node.rules[:index], node.rules[index + 1 :]
        yield [Mutation("rule deleted", {RULES: [*before, *after]})]
        for kind, texts in _rule_edits(node, entry["rule"]):
            entries = (entry | {"rule": text} for text in texts)
            yield [Mutation(f"rule {kind}", {RULES: [*before, each, *after]}) for each in entries]


def _compiles(mutant):
    node = mutant.node
    for entry in mutant.mutation.changes.get(RULES, ()):
        new = Declaration(node).type or types.DYN
        old = types.optional_of(new) if entry.get("optionalOldSelf") else new
        try:
            if entry not in node.rules:
                check(entry["rule"], {"self": new, "oldSelf": old}, GATE_FEATURES)
        except CompileError:
            return False
    return True


# Each is drawn as often as it is listed, however many places a CRD has for it.
_FAMILIES = (
    *(_enums, _patterns, _formats, _required, _list_types, _defaults, _types),
    _limits("minimum", "maximum"),
    _limits("minLength", "maxLength"),
    _limits("minItems", "maxItems", "minProperties", "maxProperties"),
    *[_rules] * 5,
)


def mutants_of(schema, random):
    """Yield different mutants, until some draws in a row bring no new one."""
    nodes = [node for _, node in fields_of(schema)]
    places = {
        family: [(node, some) for node in nodes for some in family(node) if some]
        for family in set(_FAMILIES)
    }
    families = [family for family in _FAMILIES if places[family]]
    seen, misses = set(), 0
    while misses < 100:
        node, mutations = random.choice(places[random.choice(families)])
        mutant = Mutant(node, random.choice(mutations))
        misses += 1
        if str(mutant) not in seen and _compiles(mutant):
            seen.add(str(mutant))
            misses = 0
            yield mutant


def changes_behaviour(mutant, search):
    """Return whether some write is known to get another answer. `search` is of the original."""
    resource, node = mutant.applied(search.resource)
    changes = mutant.mutation.changes
    if "default" in changes:
        return bool(search.having(mutant.node, ABSENT))
    if "type" in changes:
        return bool(search.reaching(mutant.node))
    sides = (search, mutant.node), (Search(resource), node)
    return any(_refuses_more(changes, *one, *other) for one, other in (sides, sides[::-1]))


def _refuses_more(changes, search, node, other_search, other_node):
    """Return whether the first schema refuses writes that the other accepts, as `diff` asks."""
    resource, other = search.resource, other_search.resource
    if "pattern" in changes and "pattern" in node.raw and "pattern" in other_node.raw:
        with suppress(Undecidable):
            sizes = node.raw.get("minLength", 0), node.raw.get("maxLength")
            text = counterexample(other_node.raw["pattern"], node.raw["pattern"], *sizes)
            if text is not None and other_search.having(other_node, text):
                return True
    for constraint in constraints_at(node, resource.kube_version):
        keyword, *index = constraint.place
        value, others = node.raw[keyword], other_node.raw.get(keyword)
        is_changed = value[index[0]] not in (others or ()) if index else keyword in changes
        is_changed |= keyword == LIST_TYPE and MAP_KEYS in changes
        if is_changed and search.breaking(constraint, other):
            return True
    if MAP_KEYS in changes and node.map_keys and other_node.map_keys[1:]:
        return bool(other_search.reaching(other_node.items))
    lost = [
        each for each in other_node.raw.get("enum", ()) if each not in node.raw.get("enum", [each])
    ]
    return any(other_search.having(other_node, each) for each in lost)
