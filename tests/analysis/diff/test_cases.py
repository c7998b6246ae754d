import pytest

from tests.analysis.diff.cases import CASES, NUMBER, TEXT, at_x, list_of, map_of, ruled
from tests.support.crds import with_fields
from upgradegate import InputError, diff_crds
from upgradegate._schema.write.openapi import dialect


@pytest.mark.parametrize("name", CASES)
def test_each_change_gives_just_its_findings(name):
    old, new, expected = CASES[name]
    found = [f"{change.code} {change.field}".strip() for change in diff_crds(old, new)]
    assert sorted(found) == sorted(expected)


@pytest.mark.parametrize("name", CASES)
def test_a_new_description_is_no_change(name):
    new = CASES[name].new
    entries = [
        entry | {"schema": {"openAPIV3Schema": described(entry["schema"]["openAPIV3Schema"])}}
        for entry in new["spec"]["versions"]
    ]
    assert diff_crds(new, new | {"spec": new["spec"] | {"versions": entries}}) == []


def described(raw):
    parts = [key for key in ("items", "additionalProperties") if type(raw.get(key)) is dict]
    below = {key: described(raw[key]) for key in parts}
    if "properties" in raw:
        below["properties"] = {
            name: each if name == "metadata" else described(each)
            for name, each in raw["properties"].items()
        }
    return raw | below | {"description": "new"}


def test_an_item_of_a_list_without_keys_is_spared_only_with_its_whole_list():
    old, new, _ = at_x(*(list_of(with_fields(n=n)) for n in (NUMBER, NUMBER | {"minimum": 1})))
    [change] = diff_crds(old, new)
    assert change.detail.endswith("finalizer removed, as long as spec.x stays as it is.")


def test_two_long_values_are_shown_where_they_differ():
    old, new, _ = at_x(*({"type": "string", "default": "a" * 200 + end} for end in "bc"))
    [change] = diff_crds(old, new)
    assert f'default ...{"a" * 30}b" became ...{"a" * 30}c"' in change.message


def test_a_number_format_breaks_only_the_releases_that_check_it():
    old, new, _ = at_x(NUMBER, NUMBER | {"format": "int32"})
    assert diff_crds(old, new) == []
    assert [change.code for change in diff_crds(old, new, kube_version="1.36")] == ["NowRefused"]


def test_a_new_crd_that_does_not_install_is_an_error_in_the_servers_words():
    old, new, _ = at_x(TEXT, ruled(TEXT, "self.nothing"))
    [change] = diff_crds(old, new)
    assert change.is_breaking
    assert "compilation failed" in change.message


def test_a_rule_may_have_the_syntax_of_the_newest_release():
    old, new, _ = at_x(*(ruled(map_of(NUMBER), f"self.`a-b` > {least}") for least in (1, 2)))
    assert [change.code for change in diff_crds(old, new, kube_version="1.37")] == ["NowRefused"]
    assert diff_crds(new, old, kube_version="1.37") == []


@pytest.mark.slow
def test_a_rule_too_long_for_a_proof_still_gets_its_witness():
    rule = " && ".join(f"self != {number}" for number in range(1500))
    old, new, _ = at_x(NUMBER, ruled(NUMBER, rule))
    assert [change.code for change in diff_crds(old, new)] == ["NowRefused"]


def test_an_exported_crd_knows_its_earlier_storage_versions():
    old, new, _ = CASES["another version is removed"]
    [change] = diff_crds(old | {"status": {"storedVersions": ["v2", "v1"]}}, new)
    assert change.message.startswith('status.storedVersions[0]: Invalid value: "v2": missing')


def test_an_exported_crd_knows_what_it_never_stored():
    old, new, _ = CASES["an unserved version is removed"]
    assert diff_crds(old | {"status": {"storedVersions": ["v2"]}}, new) == []


@pytest.mark.parametrize("name", ["a narrower status", "a shorter name", "a new scale subresource"])
def test_a_witness_has_a_spec(name):
    steps = [step for change in diff_crds(*CASES[name][:2]) for step in change.witness]
    assert steps
    assert all("spec" in step["object"] for step in steps)


def test_a_change_at_two_fields_is_one_finding_that_names_both():
    [change] = diff_crds(*CASES["one change in two places"][:2])
    assert change.detail.endswith("also at spec.x.b.n")


def test_a_long_enum_is_not_checked_once_for_each_value_that_it_loses(monkeypatch):
    refusals = []
    word = dialect.as_violations
    monkeypatch.setattr(dialect, "as_violations", lambda *it: refusals.append(1) or word(*it))
    sizes = (range(3000), range(1500))
    old, new, _ = at_x(*({"type": "string", "enum": [f"e{n}" for n in each]} for each in sizes))
    assert [change.code for change in diff_crds(old, new)] == ["NowRefused"]
    assert 0 < len(refusals) < 100


def test_too_many_new_rules_on_one_field_are_refused():
    old, new, _ = at_x(NUMBER, ruled(NUMBER, *(f"self != {number}" for number in range(301))))
    with pytest.raises(InputError, match="more than 300 rules"):
        diff_crds(old, new)
