import json
import random
from contextlib import suppress

import pytest

from tests.schema.install.cases import ACCEPTED, keyed, with_rule
from tests.schema.install.damage import damaged, value_for
from tests.schema.install.samples import TEXT, array, crd_with_root, crd_with_spec, record, ruled
from tests.support.crds import loaded
from tests.support.fuzzing import fuzz_cases, fuzz_seed
from tests.support.paths import ROOT
from upgradegate._kube.files.reading import read_text
from upgradegate._kube.files.source import InputError
from upgradegate._kube.files.writing import dump_yaml
from upgradegate._kube.releases import DEFAULT_RELEASE, KubeVersion
from upgradegate._schema.definition import Crd
from upgradegate._schema.install.usability import require_usable, require_usable_schema
from upgradegate._schema.install.verdict import lint_crd
from upgradegate._schema.outcome import FieldValidation
from upgradegate._schema.registry import load_crds


def document(data):
    return read_text(dump_yaml(data), "crd.yaml")[0]


@pytest.mark.parametrize(
    ("crd", "cause", "line"),
    [
        (crd_with_spec({**TEXT, "maxLength": "ten"}), "cannot unmarshal string", "maxLength: ten"),
        (crd_with_spec(TEXT, subresources=["status"]), "cannot unmarshal array", "subresources:"),
        (crd_with_spec({"type": "text"}), 'Unsupported value: "text"', "type: text"),
        (crd_with_spec({"$ref": "a"}), "$ref is not supported", "$ref: a"),
        (crd_with_spec(record(a={"minimum": 1})), "must not be empty for specified object", "a:"),
        (crd_with_spec({**TEXT, "pattern": "a("}), "missing closing )", "pattern: a("),
        (crd_with_root(record(kind={**TEXT, "default": 1})), "must be a string", "default: 1"),
        (
            crd_with_spec(keyed(record(id=TEXT))),
            "must not be empty if x-kubernetes-list-type is map",
            "x-kubernetes-list-map-keys: []",
        ),
        (with_rule("self.size >"), "Syntax error", "- rule: self.size >"),
        (with_rule("nothing(self)"), "undeclared reference to 'nothing'", "- rule: nothing(self)"),
        (with_rule("self.name > 1"), "no matching overload", "- rule: self.name > 1"),
    ],
)
def test_refuses_at_the_line_and_points_to_lint(crd, cause, line):
    written = document(crd)
    with pytest.raises(InputError) as refusal:
        require_usable(Crd(written))
    assert cause in refusal.value.cause
    assert refusal.value.cause.endswith("`upgradegate lint` tells more")
    assert "\n" not in refusal.value.cause
    assert written.source.line(refusal.value.position.line).strip() == line


@pytest.mark.parametrize(
    "crd",
    [
        crd_with_spec(ruled(array(TEXT), "self.all(a, self.exists_one(b, a == b))")),
        crd_with_spec(keyed(record(id=TEXT), "id")),
        crd_with_spec({**TEXT, "default": 1}),
        with_rule("self.tags.all(i, tag, i < 3)"),
    ],
    ids=["too costly", "optional list key", "bad default", "library of the next release"],
)
def test_leaves_to_lint_what_does_not_stop_a_check(crd):
    assert lint_crd(crd, KubeVersion.V1_32).errors
    require_usable(Crd(document(crd)), KubeVersion.V1_32)


def test_a_bare_schema_may_have_no_unknown_keyword():
    require_usable_schema(document(record(a=array(TEXT))))
    with pytest.raises(InputError, match=r'unknown field "properties\.a\.items\.enmu"'):
        require_usable_schema(document(record(a=array({**TEXT, "enmu": []}))))


@pytest.mark.slow
def test_whatever_passes_the_guard_can_check_objects_and_lint_accepts_nothing_else():
    bundled = [crd.document.data for crd in load_crds([ROOT / "schemas" / "crds"])]
    small = [crd for crd in ACCEPTED.values() if len(json.dumps(crd)) < 2000]
    used = 0
    for case in range(fuzz_cases(200)):
        rng = random.Random(f"{fuzz_seed()}/{case}")
        data = damaged(rng, rng.choice(rng.choice([bundled, small])))
        crd = None
        with suppress(InputError):
            candidate = loaded(data)
            require_usable(candidate)
            crd = candidate
        assert lint_crd(data, DEFAULT_RELEASE).errors or crd, case
        used += bool(crd)
        for version in crd.versions if crd else ():
            write_something(rng, crd, version)
    assert used > fuzz_cases(200) // 4


def write_something(rng, crd, version):
    head = {"apiVersion": f"{crd.group}/{version}", "kind": crd.kind, "metadata": {"name": "a"}}
    fields = crd.schemas[version].raw.get("properties") or {}
    old, new = (
        {name: value_for(rng, fields.get(name)) for name in ("spec", "status")} | head
        for _ in range(2)
    )
    resource = crd.resource(version)
    resource.create(new, FieldValidation.IGNORE)
    resource.update(new, old, FieldValidation.IGNORE)
    resource.update_status(new, old, FieldValidation.IGNORE)
