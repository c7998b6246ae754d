"""Rules give the same values, errors, warnings and costs as on the server."""

import random

import pytest

from tests.kube.cel.spec_cases import read_cases
from tests.schema.install.comparison import Tally
from tests.support.fuzzing import fuzz_cases, fuzz_seed
from tests.support.generated_rule_schemas import ROOT_SCHEMA, SPEC, random_update
from tests.support.generated_rules import TOPICS
from tests.support.other_releases import parses_otherwise, release_of
from tests.support.rule_probes import Probe, differences, make_crd, refusals, showing, with_spec
from upgradegate._kube.cel.cost import COST_LIMIT
from upgradegate._kube.cel.errors import CompileError
from upgradegate._kube.cel.features import CelFeature
from upgradegate._kube.cel.parser import parse
from upgradegate._kube.cel.program import Program
from upgradegate._kube.releases import KubeVersion

NONE = ([], [])
TEXT = {"type": "string", "maxLength": 60}
INTEGER = {"type": "integer"}
COSTED_FIELDS = {
    "s": (TEXT, "x" * 35),
    "empty": (TEXT, ""),
    "n": (INTEGER, 1),
    "list": ({"type": "array", "maxItems": 20, "items": INTEGER}, list(range(12))),
    "words": ({"type": "array", "maxItems": 5, "items": TEXT}, ["a" * 25, "b"]),
    "map": ({"type": "object", "maxProperties": 4, "additionalProperties": INTEGER}, {"b": 2}),
    "o": ({"type": "object", "properties": {"a": INTEGER, "b": INTEGER}}, {"a": 1}),
    "coarse": ({"type": "string", "maxLength": 10_000}, "x" * 10_000),
    "fine": ({"type": "string", "maxLength": 20_000}, ""),
}
COSTED = [
    "[has($o.a), has($o.b), $list[$n] == $map[$words[1]], !($n in $list), $s in ['a']]",
    "[$n > 0 ? $o.a : 0, ($n > 0 ? $o : $o).a, [$o][0].a, $o.?b.orValue($n), {'a': $n}.a]",
    "[$s == 'abc', $empty == 'abc', $s < $s + $s, $list == $list + $list, $o == $o]",
    "[$s.startsWith('x'), $s.contains($s), $s.matches('^x+[a-z]*'), isURL($s)]",
    "[$s.endsWith('x'), matches($s, '^x+[a-z]*')]",
    "[$list.all(x, x < 3), $list.exists(x, x == 30), $list.exists_one(x, x == 3)]",
    "[$list.map(x, 1), $list.filter(x, x > 3)]",
    "[$s.replace('x', 'y'), $words.join('-'), strings.quote($s), '%s'.format([$s]), $s.find('x')]",
    "[$list.sum() > $s.indexOf('y'), $words.isSorted(), sets.equivalent($list, $list)]",
]
COSTED_FROM = [
    (CelFeature.NETWORK_LIBRARY, "[isIP($s), cidr('::/64').containsCIDR('::/80')]"),
    (CelFeature.FORMAT_LIBRARY, "[format.dns1123Label().validate($s).hasValue()]"),
    (CelFeature.TWO_VARIABLE_MACROS, "$list.transformList(i, x, x + i)"),
    (CelFeature.TWO_VARIABLE_MACROS, "[$map.transformMap(k, v, v).size()]"),
    (CelFeature.TWO_VARIABLE_MACROS, "[$list.transformMapEntry(i, v, {v: i}).size()]"),
    (CelFeature.LISTS_EXTENSION, "[$list.sort(), $list.distinct(), $list.slice(1, 5).reverse()]"),
    (CelFeature.LISTS_EXTENSION, "[$list.sortBy(x, -x), [$list].flatten(), lists.range(7)]"),
]
# Costs 999,000, and then 1 for every ten characters of `fine`.
PADDING = f"self.coarse.contains('{'y' * 9990}') || self.fine.lowerAscii() == 'q' || true"


@pytest.mark.parametrize("name", TOPICS)
def test_libraries_on_generated_values(control_plane, name):
    topic, rng = TOPICS[name], random.Random(fuzz_seed())
    schema = with_spec(topic.properties, topic.rules)
    if topic.needs and not release_of(control_plane).has(topic.needs):
        tally = Tally(control_plane)
        tally.compare(name, make_crd(name, schema))
        tally.check(same_words=0)
        return
    probe = Probe(control_plane, name, schema)
    for _ in range(fuzz_cases(40)):
        spec = topic.generate(rng)
        if not parses_otherwise(control_plane, spec):
            assert differences(probe.create({"spec": spec})) == NONE, spec


def test_typed_values_transitions_and_ratcheting(control_plane):
    probe, rng = Probe(control_plane, "shape", ROOT_SCHEMA), random.Random(fuzz_seed())
    for _ in range(fuzz_cases(40)):
        spec = SPEC.generate(rng)
        assert differences(probe.create({"spec": spec})) == NONE, spec
        spec, old = random_update(rng)
        assert differences(probe.update({"spec": spec}, {"spec": old})) == NONE, (spec, old)


def test_conformance_expressions_that_the_server_installs(control_plane, corpus):
    """This includes those on which the server departs from the specification."""
    rules = [
        showing(case.expression, f"#{index}#")
        for index, case in enumerate(read_cases(corpus))
        if not case.raw.get("bindings") and not case.builds_message
    ]
    refused = refusals(control_plane, {}, rules)
    installed = [rule for index, rule in enumerate(rules) if index not in refused]
    assert len(installed) > 1000
    probe = Probe(control_plane, "conformer", with_spec({}, installed))
    assert differences(probe.create({"spec": {}})) == NONE


def test_a_rule_may_cost_exactly_the_limit_and_no_more(control_plane):
    properties = {name: schema for name, (schema, _) in COSTED_FIELDS.items()}
    value = {name: sample for name, (_, sample) in COSTED_FIELDS.items()}
    release = release_of(control_plane)
    costed = COSTED + [each for feature, each in COSTED_FROM if release.has(feature)]
    rules = [f"{each.replace('$', 'self.')}.size() == 0 || {PADDING}" for each in costed]
    fields = {
        f"f{index}": with_spec(properties, [{"rule": rule}])["properties"]["spec"]
        for index, rule in enumerate(rules)
    }
    probe = Probe(control_plane, "price", {"type": "object", "properties": fields})
    for field, rule in zip(fields, rules, strict=True):
        program = Program(rule, parameters=["self"], features=release.cel)
        _, cost = program.run([value | {"fine": "x"}])
        for excess in (0, 1):
            fine = "x" * ((COST_LIMIT - cost + excess) * 10 + 5)
            theirs, ours = probe.create({field: value | {"fine": fine}})
            assert (len(theirs), ours) == (excess, theirs), rule[:100]


@pytest.mark.parametrize("keyword", ["rule", "messageExpression"])
def test_an_object_has_one_budget(control_plane, keyword):
    expensive = f"self.contains('{'y' * 9000}')"
    rule = {"rule": "false", "message": "no"} | {
        keyword: expensive if keyword == "rule" else f"{expensive} ? 'a' : 'b'"
    }
    text = {"type": "string", "maxLength": 12_000, "x-kubernetes-validations": [rule] * 13}
    probe = Probe(control_plane, keyword.lower(), with_spec({"text": text}, []))
    for length, ending in [
        (100, "budget"),
        (10_000, "out of cost budget"),
        (12_000, "exceeds limit"),
    ]:
        theirs, ours = probe.create({"spec": {"text": "x" * length}})
        assert ours == theirs
        assert any(ending in error for error in theirs) == (length > 100)


def test_syntax_errors_begin_as_the_servers_do(control_plane):
    sources = [
        *("self = 1", "self +", "(self", "self self", "self.", "self & true", "&& self", "self)"),
        *("[1,2", "[1 2]", "{1 2}", "f(", "f(1,)", "self[]", "true ? 1", "'abc", r"'a\d'"),
        *("if true", "self.a\n  && ", "'é' ==\t“a”", "has(self)", "self.all(1, true)", "1e999"),
        *("99999999999999999999", "1" + "+1" * 300, "(" * 300 + "1" + ")" * 300),
    ]
    if release_of(control_plane) >= KubeVersion.V1_33:
        sources.append(r"'\ud800'")
    refused = refusals(control_plane, {}, [{"rule": each, "message": "m"} for each in sources])
    for index, source in enumerate(sources):
        with pytest.raises(CompileError) as raised:
            parse(source)
        assert f"compilation failed: {raised.value}" in refused[index]
