"""No proof of safety may be wrong: the write path tries every small object on random rules."""

import random
from itertools import product

import pytest

from tests.analysis.diff.cases import EITHER, MODE, NUMBER, list_of, ruled
from tests.support.crds import widget, widget_crd, with_fields
from tests.support.fuzzing import fuzz_cases, fuzz_seed
from tests.support.generated_schemas import object_schema, random_schema, random_value
from upgradegate import diff_crds
from upgradegate._analysis.codes import Effect
from upgradegate._analysis.diff.stored import lost_paths
from upgradegate._analysis.diff.suspects import suspects_in
from upgradegate._analysis.pairs import NodePair
from upgradegate._analysis.rules.proof.prover import always_holds, never_errors, rule_follows
from upgradegate._analysis.witness.constraints import fields_of
from upgradegate._kube.bundled import bundled_folder
from upgradegate._kube.files.document import Document
from upgradegate._kube.objects import deep_copy
from upgradegate._kube.releases import DEFAULT_RELEASE
from upgradegate._schema.definition import Crd
from upgradegate._schema.install.verdict import lint_crd
from upgradegate._schema.registry import load_crds
from upgradegate._schema.tree import RULES, Schema

ATOMS = {
    "a": [
        *("has(self.a)", "self.a > 1", "self.a >= 2", "self.a == 1", "self.a in [0, 2]"),
        *("self.?a.orValue(2) > 1", "self.a * 2 > 3", "2 / self.a == 1", "1 < self.a"),
        *("self.a == oldSelf.a", "self.a >= oldSelf.a", "has(oldSelf.a)", "self == oldSelf"),
    ],
    "m": ["has(self.m)", "self.m == 'On'", "self.m != 'Off'", "size(self.m) == 2"],
    "s": [
        *("has(self.s)", "self.s == ''", "self.s.matches('^a')", "self.s.matches('^a*$')"),
        *(
            "size(self.s) > 1",
            "self.s.startsWith('a')",
            "self.s < 'b'",
            "self.s.endsWith('b')",
            "self.s == oldSelf.s",
        ),
    ],
    "l": [
        *("has(self.l)", "size(self.l) == 0", "self.l.all(x, x.n > 0)", "self.l == oldSelf.l"),
        *("self.l.exists(x, x.n == 0)", "self.l.all(x, has(x.n))", "self.l.exists(y, has(y.n))"),
        *("self.l.exists_one(x, x.n > 0)", "self.l.filter(x, has(x.n)).size() < 2"),
        *("self.l.all(x, self.l.exists_one(y, x.n == y.n))", "self.l.map(x, x.n) == [1]"),
    ],
}
VALUES = {
    "a": [0, 1, 2],
    "m": ["On", "Off"],
    "s": ["", "a", "ab", "b"],
    "l": [[], [{}], [{"n": 0}], [{"n": 1}], [{"n": 1}, {}], [{"n": 1}, {"n": 1}], [{"n": 0}, {}]],
}
FORMS = ["{}", "!({})", "({}) || ({})", "({}) && ({})", "({}) ? ({}) : ({})", "({}) == ({})"]


def fields(rng):
    number = NUMBER | rng.choice([{}, {}, {}, {"default": 1}, {"default": 2}])
    return {"a": number, "m": MODE, "s": {"type": "string"}, "l": list_of(with_fields(n=number))}


def random_pair(rng):
    names = rng.sample(list(ATOMS), rng.choice([1, 1, 2]))
    atoms = [atom for name in names for atom in ATOMS[name]]

    def expression(parts):
        return rng.choice(FORMS).format(*rng.choices(parts, k=3))

    parts = [expression(atoms) for _ in range(2)]
    before = fields(rng)
    after = rng.choice([before, before, fields(rng)])
    old_rule = expression(parts)
    new_rule = rng.choice([old_rule, expression([old_rule, *parts]), expression([*parts, *atoms])])
    keywords = {"required": rng.sample(names, rng.choice([0, 1]))}
    specs = (
        ruled(with_fields(**f) | keywords, r) for f, r in ((before, old_rule), (after, new_rule))
    )
    return names, *(Crd(Document(None, widget_crd(spec), None)).resource("v1") for spec in specs)


def test_what_is_proved_safe_breaks_no_write():
    rng, proved = random.Random(fuzz_seed()), 0
    for _ in range(fuzz_cases(150)):
        names, old, new = random_pair(rng)
        suspects = suspects_in(NodePair(old.schema, new.schema), DEFAULT_RELEASE)
        if any(each.effect is Effect.REFUSED and each.constraint for each in suspects):
            continue
        proved += 1
        choices = product(*([None, *VALUES[name]] for name in names))
        objects = [widget(dict(zip(names, values, strict=True))) for values in choices]
        stored = [(obj, kept) for obj in objects if (kept := old.create(obj).stored)]
        for obj, kept in stored:
            assert new.create(obj).stored, (old.schema.raw, new.schema.raw, obj)
            for then in objects if "oldSelf" in str(new.schema.raw) else ():
                is_safe = new.update(then, kept).stored or not old.update(then, kept).stored
                assert is_safe, (old.schema.raw, new.schema.raw, obj, then)
    assert proved > fuzz_cases(150) / 5


@pytest.mark.slow
def test_what_is_proved_of_one_schema_holds_for_every_write():
    """A pattern or a lower bound does not keep rules from running, so no proof may lean on one."""
    rng, proved = random.Random(fuzz_seed()), {always_holds: 0, never_errors: 0}
    limits = {"a": {"minimum": 2}, "s": {"pattern": "^a+$", "minLength": 2}, "l": {"minItems": 1}}
    for _ in range(fuzz_cases(400)):
        name = rng.choice(list(ATOMS))
        rule = rng.choice(FORMS).format(*rng.choices(ATOMS[name], k=3))
        field = fields(rng)[name] | rng.choice([{}, limits.get(name, {})])
        spec = ruled(with_fields(**{name: field}) | {"required": rng.choice([[], [name]])}, rule)
        resource = Crd(Document(None, widget_crd(spec), None)).resource("v1")
        node = resource.schema.properties["spec"]
        objects = [widget({name: value}) for value in (None, *VALUES[name])]
        results = [resource.create(obj) for obj in objects]
        results += [resource.update(o, r.stored) for r in results if r.stored for o in objects]
        failures = [
            error.detail
            for result in results
            for error in result.errors
            if error.constraint == (*node.location, RULES, 0)
        ]
        for claim in proved:
            proved[claim] += claim(node, 0)
        assert not (always_holds(node, 0) and failures), spec
        if never_errors(node, 0):
            assert all(each.startswith("failed rule") for each in failures), spec
    assert min(proved.values()) > fuzz_cases(400) / 50


NULLABLE_ITEM = with_fields(n=NUMBER) | {"required": ["n"], "nullable": True}


@pytest.mark.parametrize(
    ("spec", "rule", "value"),
    [
        (list_of(NULLABLE_ITEM), "self.spec.all(x, has(x.n))", [None]),
        (EITHER, "self.spec || !self.spec", 1),
        (NUMBER, "has(self.status)", 1),
    ],
)
def test_a_rule_that_only_looks_true_is_not_proved(spec, rule, value):
    before, after = (widget_crd(spec, {"type": "object", "default": {}}) for _ in range(2))
    for crd, rules in ((before, []), (after, [{"rule": rule}])):
        root = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
        root |= {"required": ["spec"], RULES: rules}
    old, new = (Crd(Document(None, crd, None)).resource("v1") for crd in (before, after))
    assert old.create(widget(value)).stored
    assert not new.create(widget(value)).stored
    assert not always_holds(new.schema, 0)
    assert not rule_follows(NodePair(old.schema, new.schema), {"rule": rule})


def test_no_real_rule_is_taken_for_one_that_nothing_passes(corpus):
    """Anything would follow from such a rule."""
    for crd in load_crds(
        [corpus / "gateway-api/crds", corpus / "hypershift", bundled_folder("crds")]
    ):
        schema = crd.schemas[crd.storage_version]
        pairs = [NodePair(schema, schema)]
        for pair in pairs:
            pairs += pair.children
            assert not (pair.old.rules and rule_follows(pair, {"rule": "false"})), pair.field


def with_one_change(rng, schema):
    """One keyword of one node is dropped, or taken from a random schema."""
    changed = deep_copy(schema)
    raw = rng.choice([node for _, node in fields_of(Schema(changed))]).raw
    others = (random_schema(rng, 1) for _ in range(20))
    other = next((each for each in others if each.get("type") == raw.get("type")), {})
    for keyword in rng.sample(sorted({*raw, *other}), min(len(raw), rng.choice([1, 1, 2]))):
        raw.pop(keyword, None)
        raw |= {keyword: other[keyword]} if keyword in other else {}
    return changed


@pytest.mark.slow
def test_no_change_to_random_keywords_breaks_a_write_unreported():
    rng, quiet = random.Random(fuzz_seed()), 0
    for _ in range(fuzz_cases(150)):
        schema = object_schema(rng, 2)
        crds = [widget_crd(each) for each in (schema, with_one_change(rng, schema))]
        if any(lint_crd(crd, DEFAULT_RELEASE).errors for crd in crds):
            continue
        if any(each.is_breaking or each.code == "Undecided" for each in diff_crds(*crds)):
            continue
        quiet += 1
        old, new = (Crd(Document(None, crd, None)).resource("v1") for crd in crds)
        for obj in (widget(random_value(rng, schema, 0.05)) for _ in range(20)):
            if stored := old.create(obj).stored:
                assert new.create(obj).stored, (*(each.schema.raw for each in (old, new)), obj)
                assert not any(lost_paths(stored, new.read(stored))), (schema, new.schema.raw, obj)
    assert quiet > fuzz_cases(150) / 10
