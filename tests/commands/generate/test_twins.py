"""A generated suite fails when its CRD gets stricter, and when one clause of a rule changes."""

from functools import reduce

import pytest
from click.testing import CliRunner

from tests.commands.generate.samples import generated_for, with_extra
from tests.commands.test.samples import backup, save, suite_of
from tests.support.generated_suites import generate
from tests.support.work import calls_made
from upgradegate._commands.main import main
from upgradegate._commands.test.shorthand import expanded

pytestmark = pytest.mark.usefixtures("folder")

TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
PAIR = {"type": "object", "properties": {"a": NUMBER, "b": NUMBER}}
LIST = {"type": "array", "items": TEXT}
PORTS = {
    "type": "array",
    "items": PAIR | {"required": ["a", "b"]},
    "x-kubernetes-list-type": "map",
    "x-kubernetes-list-map-keys": ["a", "b"],
}


def rule(text):
    return {"x-kubernetes-validations": [{"rule": text, "message": "is wrong"}]}


@pytest.mark.parametrize(
    ("schema", "changes"),
    [
        (TEXT | {"enum": ["a", "b"]}, [{"enum": list(each)} for each in ("a", "b", "abc", "cab")]),
        (NUMBER | {"minimum": 2, "maximum": 9}, [{"minimum": 3}, {"exclusiveMaximum": True}]),
        (TEXT | {"pattern": "^x-[a-z]+/y$", "maxLength": 300}, [{"maxLength": 299}]),
        (TEXT | {"pattern": "^[a-z]+$"}, [{"pattern": "^[a-y]+$"}, {"pattern": "^[a-z_]+$"}]),
        (LIST | {"maxItems": 40}, [{"maxItems": 39}]),
        (LIST, [{"x-kubernetes-list-type": "set"}, {"items": NUMBER}]),
        (PORTS, [{"x-kubernetes-list-map-keys": [key]} for key in "ab"]),
        (PAIR, [{"required": ["b"]}, {"properties": {"a": NUMBER}}]),
        (NUMBER | {"default": 1}, [{"default": 2}, {"type": "number"}]),
        (NUMBER | {"format": "int32", "minimum": 7}, [{"type": "number"}]),
        ({"type": "number", "nullable": True}, [NUMBER, {"nullable": False}]),
        (PAIR | rule("has(self.a)"), [rule("false")]),
        (NUMBER | rule("self >= oldSelf"), [rule(f"self {op} oldSelf") for op in (">", "==")]),
        (
            PAIR | rule("!has(self.a) || has(self.b) && self.b <= 5"),
            [
                rule("has(self.b) && self.b <= 5"),
                rule("!has(self.a)"),
                rule("!has(self.a) || has(self.b)"),
                rule("!has(self.a) || has(self.b) && self.b < 5"),
                rule("!has(self.a) || has(self.b) && self.b <= 6"),
            ],
        ),
        (
            LIST | rule("self.all(x, x in ['b', 'c'])"),
            [rule("self.exists(x, x in ['b', 'c'])"), rule("self.all(x, x in ['b'])")],
        ),
        (
            PORTS | rule("self.all(x, x.a in [3, 5] ? x.b == 1 : true)"),
            [rule(f"self.all(x, x.a in [{a}] ? x.b == 1 : true)") for a in (3, 5)],
        ),
    ],
)
def test_a_change_fails_the_suite(run, schema, changes):
    suite = generated_for(schema).stdout
    assert run("--strict", "--fail-under=100", suite=suite).exit_code == 0
    for change in changes:
        save("crd.yaml", with_extra(schema | change))
        assert run(suite=suite).exit_code == 1, change


def test_many_twins_share_a_few_cases():
    fields = {f"f{index}": TEXT | {"enum": ["a", "b", "c"]} for index in range(6)}
    suite = generated_for(PAIR | {"properties": fields}).stdout
    assert suite.count("spec.extra takes values of its enums") == 3


def test_a_long_text_is_written_short():
    suite = generated_for(TEXT | {"pattern": "^x-[a-z]+/y$", "maxLength": 300}).stdout
    assert "{$before: x-, $repeat: a, $times: 296, $after: /y}" in suite


def test_what_no_object_passes_is_listed_and_not_covered(run):
    result = generated_for(TEXT | rule("false"))
    assert 'was found in which:\n# - spec.extra passes "is wrong"' in result.stdout
    assert "listed at the suite's end" in result.stderr
    assert "no case passes this: rule false" in run("--coverage", suite=result.stdout).stdout


def test_a_rule_that_the_suites_break_one_way_gets_the_others():
    save("crd.yaml", with_extra(NUMBER | rule("self > 2 && self < 7")))
    save("own.yaml", suite_of({"initial": backup(extra=2), "expectedError": "is wrong"}))
    rest = generate("crd.yaml", "--missing-from=own.yaml").stdout
    assert ("extra: 7}" in rest, "extra: 2}" in rest) == (True, False)


@pytest.mark.parametrize(
    ("expected", "exit_code"),
    [('"Running", "Done"$end', 0), ('values: "Running"$end', 1), ('values: "Running"', 0)],
)
def test_an_error_can_be_expected_to_end(run, expected, exit_code):
    case = {"initial": backup(), "updated": backup(status={"phase": "Paused"})}
    assert run(suite=suite_of(case | {"expectedStatusError": expected})).exit_code == exit_code


def test_an_error_may_itself_hold_the_mark_of_its_end():
    rules = [{"rule": "false", "message": "must not follow $end of the range"}]
    save("crd.yaml", with_extra(TEXT | {"x-kubernetes-validations": rules}))
    case = {"initial": backup(extra="a"), "expectedError": "follow $end"}
    save("own.yaml", suite_of(case))
    assert CliRunner().invoke(main, ["test", "--crd=crd.yaml", "own.yaml"]).exit_code == 0


def test_the_keys_beside_a_repeat_are_data_elsewhere():
    data = {"spec": {"$before": "a", "$after": "b", "$end": {"$repeat": "c", "$after": "d"}}}
    assert expanded(data) == data


@pytest.mark.parametrize("value", [{"$repeat": "a", "$after": 1}, {"$repeat": [1], "$after": "a"}])
def test_only_a_text_can_follow_a_repeat(run, value):
    result = run(suite=suite_of({"initial": [{"spec": value | {"$times": 2}}]}))
    assert (result.exit_code, "$after takes a text" in result.output) == (1, True)


def test_lists_that_multiply_past_any_request_are_given_up_at_once():
    def nested(depth):
        return reduce(lambda inner, _: LIST | {"items": inner, "minItems": 2}, range(depth), TEXT)

    assert "has this field is too large to write" in generated_for(nested(20)).stdout
    deep, deeper = (calls_made(lambda at=at: generated_for(nested(at))) for at in (20, 40))
    assert deeper < 4 * deep


@pytest.mark.slow
def test_a_field_that_no_value_fits_does_not_multiply_the_search():
    key = TEXT | {"maxLength": 0, "pattern": "^[a-z]+$"}
    item = {"type": "object", "required": ["k"], "properties": {"k": key, "p": NUMBER}}
    schema = LIST | {"items": item} | rule("self.all(x, x.k != 'a' || has(x.p))")
    assert calls_made(lambda: generated_for(schema)) < 4_000_000
