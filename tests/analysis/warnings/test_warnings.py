import copy

import pytest

from tests.analysis.warnings.hints import with_hint_applied
from tests.analysis.warnings.samples import CASES, crd_around, warnings_of
from tests.support.crds import loaded, widget_crd, with_fields
from upgradegate._analysis.steps import send
from upgradegate._analysis.warnings.size import applied_size
from upgradegate._kube.cel.patterns import compile_pattern
from upgradegate._kube.files.reading import read_file
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.install.verdict import lint_crd
from upgradegate._schema.metadata import MAX_ANNOTATION_BYTES


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: f"{case.code}: {case.name}")


def verdicts(steps):
    return ["accepted" if step.accepted else "refused" for step in steps]


@each([case for case in CASES if case.code == "Nothing"])
def test_what_is_right_gets_no_warning(case):
    assert not lint_crd(case.crd, case.release).errors
    assert warnings_of(case.crd, case.release) == []


@each([case for case in CASES if case.code != "Nothing"])
def test_a_fault_gets_one_warning_whose_hint_mends_it(case):
    assert not lint_crd(case.crd, case.release).errors
    (finding,) = warnings_of(case.crd, case.release)
    assert (finding.code, verdicts(finding.witness)) == (case.code, case.verdicts)
    for step in finding.witness:
        assert all(error.render(case.release) in finding.detail for error in step.result.errors[:1])

    mended = with_hint_applied(case.crd, finding)
    assert not lint_crd(mended, case.release).errors
    assert warnings_of(mended, case.release) == []
    # To remove what can never pass, or checks nothing, changes no verdict.
    is_tidying = finding.hint.startswith("remove") and case.code in (
        "DeadEnumValue",
        "UnknownFormat",
        "IdleKeyword",
    )
    if finding.witness and not is_tidying:
        resource, steps = loaded(mended).resource("v1", case.release), []
        for step in finding.witness:
            steps.append(send(resource, step.write, step.object, steps))
        assert verdicts(steps) != case.verdicts


def test_copies_of_a_fault_get_one_warning_at_the_stored_version():
    loose = {"type": "string", "pattern": "^a|b$"}
    crd = crd_around({"properties": dict.fromkeys("abcdef", loose)})
    (stored,) = crd["spec"]["versions"]
    crd["spec"]["versions"].insert(0, copy.deepcopy(stored) | {"name": "v2", "storage": False})
    (finding,) = warnings_of(crd)
    assert finding.witness[0].object["apiVersion"] == "example.com/v1"
    assert finding.detail == "also in v2"
    assert [each.finding.cause.field for each in finding.repeats] == [f"spec.{x}" for x in "bcdef"]


def test_one_escapable_rule_is_one_warning_wherever_its_type_is_used():
    immutable = {"type": "string", "x-kubernetes-validations": [{"rule": "self == oldSelf"}]}
    cluster = with_fields(owner=immutable)
    (finding,) = warnings_of(crd_around(with_fields(owner=immutable, a=cluster, b=cluster)))
    places = {each.cause.field for each in (finding, *(it.finding for it in finding.repeats))}
    assert places == {"spec.owner", "spec.a.owner", "spec.b.owner"}


def test_escapable_rules_are_one_warning_that_shows_a_text_first():
    def held(kind, rule):
        return {"type": kind, "x-kubernetes-validations": [{"rule": rule}]}

    name = held("string", "self == oldSelf")
    spec = with_fields(a=held("integer", "self >= oldSelf"), b=with_fields(id=name), c=name)
    (finding,) = warnings_of(crd_around(spec))
    fields = [each.cause.field for each in (finding, *(it.finding for it in finding.repeats))]
    assert fields == ["spec.c", "spec.b.id", "spec.a"]


def test_a_field_that_several_kinds_forget_to_guard_is_one_warning():
    rules = {"x-kubernetes-validations": [{"rule": "!has(self.tls.key)"}]}
    tls = with_fields(key={"type": "string"})
    parts = {name: with_fields(tls=tls, **{name: tls}) | rules for name in "ab"}
    (finding,) = warnings_of(crd_around(with_fields(**parts)))
    assert len(finding.repeats) == 1


def test_patterns_that_lack_anchors_are_one_warning_and_a_wide_range_is_another():
    patterns = {"a": "^a|b$", "b": "[a-z]+[0-9]", "c": "^[A-z]$"}
    fields = {name: {"type": "string", "pattern": each} for name, each in patterns.items()}
    findings = warnings_of(crd_around(with_fields(**fields)))
    assert {each.cause.field: len(each.repeats) for each in findings} == {"spec.b": 1, "spec.c": 0}


@pytest.mark.parametrize(
    ("pattern", "wanted", "junk"),
    [
        (
            "^(https://)|(http://localhost:).+$",
            ["https://a.b", "http://localhost:1"],
            "xhttp://localhost:1",
        ),
        ("(^$|https?|off)", ["", "https", "off"], "offer"),
        (r"^none|\.yaml$", ["none", "a.yaml"], "nonesuch"),
    ],
)
def test_a_proposed_pattern_takes_what_the_old_one_was_meant_for(pattern, wanted, junk):
    (finding,) = warnings_of(crd_around(with_fields(a={"type": "string", "pattern": pattern})))
    proposed = compile_pattern(finding.hint.split("`")[1])
    assert [text for text in (*wanted, junk) if proposed.matches(text)] == wanted


@pytest.mark.parametrize(
    ("keywords", "advice"),
    [
        ({"pattern": "[0-9]+(s|m|h)"}, '"1h30m"'),
        ({"pattern": "[a-z]+", "default": "a-b"}, '"a-b"'),
        ({"pattern": "^[A-z]+$", "example": "a_b"}, '"a_b"'),
        ({"pattern": "[a-z]+", "description": "A scope, e.g. read:x. Or none."}, '"read:x"'),
        ({"pattern": "[a-z]+", "description": "Defaults to `Fast`."}, '"Fast"'),
        ({"pattern": "[a-z]+://"}, "`^`"),
        ({"pattern": r"\w+:\S+"}, "`^`"),
    ],
)
def test_no_pattern_is_proposed_that_may_refuse_what_is_wanted(keywords, advice):
    (finding,) = warnings_of(crd_around(with_fields(a={"type": "string", **keywords})))
    assert finding.code == "LaxPattern"
    assert advice in finding.hint
    assert "write the pattern" not in finding.hint


@pytest.mark.parametrize(
    ("name", "pattern", "form"),
    [
        ("sidecarImage", r"[a-z0-9./-]+", ":5000/my_team"),
        ("urls", r"[a-z]+", "https://"),
        ("schedule", r"^(@daily)|((\d+|\*) ?){5}$", "0-30/5"),
    ],
)
def test_nor_one_that_refuses_a_form_of_what_the_field_is_named_for(name, pattern, form):
    (finding,) = warnings_of(
        crd_around(with_fields(**{name: {"type": "string", "pattern": pattern}}))
    )
    assert (finding.code, form in finding.hint) == ("LaxPattern", True)


def test_a_status_inside_the_spec_is_a_status():
    spec = with_fields(status=with_fields(mac={"type": "string", "pattern": "[a-f]+"}))
    assert [each.code for each in warnings_of(crd_around(spec))] == ["LaxStatus"]


def test_a_hint_leaves_the_removal_of_a_parent_to_the_author():
    held = {"type": "string", "x-kubernetes-validations": [{"rule": "self == oldSelf"}]}
    (finding,) = warnings_of(crd_around(with_fields(disk=with_fields(id=held))))
    near = "if spec.disk may be removed whole, give it the rule `!has(oldSelf.id) || has(self.id)`"
    assert finding.hint.startswith(f"{near}; otherwise add the rule")


def test_an_unguarded_field_and_an_unknown_format_matter_less_in_a_status():
    status = with_fields(at={"type": "string", "format": "dateTim"})
    status["x-kubernetes-validations"] = [{"rule": "self.at != 'a'"}]
    findings = warnings_of(widget_crd({"type": "object"}, status))
    assert [finding.code for finding in findings] == ["LaxStatus"] * 2


def test_in_a_status_only_an_immutable_field_that_can_be_cleared_is_reported():
    def number(rule):
        return {"type": "integer", "x-kubernetes-validations": [{"rule": rule}]}

    nested = with_fields(id=number("self == oldSelf")) | {"required": ["id"]}
    status = with_fields(id=number("self == oldSelf"), seen=number("self >= oldSelf"), cloud=nested)
    (finding,) = warnings_of(widget_crd({"type": "object"}, status))
    assert finding.message.startswith("status.id: ")
    assert (finding.code, finding.witness[-1].write) == ("LaxStatus", "status")
    assert all("spec" in step.object for step in finding.witness)


def test_the_witness_of_a_rule_at_the_root_has_a_spec():
    crd = widget_crd(with_fields(low={"type": "integer"}))
    root = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
    root["properties"]["high"] = {"type": "integer"}
    root["x-kubernetes-validations"] = [{"rule": "self.spec.low <= self.high"}]
    (finding,) = warnings_of(crd)
    assert "no such key: low" in finding.detail


@pytest.mark.parametrize(("default", "count"), [({}, 1), ({"phase": "New"}, 0)])
def test_a_field_of_the_default_status_needs_no_guard(default, count):
    status = with_fields(phase={"type": "string"}) | {"default": default}
    crd = widget_crd({"type": "object"}, status)
    root = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
    root["x-kubernetes-validations"] = [{"rule": "self.status.phase != 'Lost' || self == oldSelf"}]
    assert len(warnings_of(crd)) == count


def test_two_rules_with_one_gap_do_not_hide_each_other():
    rules = [{"rule": "self.zone != 'a'"}, {"rule": "self.zone != 'b'"}]
    spec = with_fields(zone={"type": "string"}) | {"x-kubernetes-validations": rules}
    (first,) = warnings_of(crd_around(spec))
    ((_, second),) = first.repeats
    assert (first.code, "'a'" in first.hint, "'b'" in second.hint) == ("UnguardedField", True, True)


@pytest.mark.parametrize(
    ("rule", "named"),
    [
        ("self.protocol == 'grpc' ? has(self.tls) : true", "`protocol`"),
        ("self.low <= self.high", "`low` or `high`"),
        ("self.protocol != 'grpc' || size(self.zone) == 0", "`protocol`"),
        ("!has(self.tls.key)", None),
        ("self.zone == '' || has(self.tls)", None),
        ("self.zone == oldSelf.zone", None),
    ],
)
def test_a_guard_that_may_void_the_rule_comes_after_required_and_default(rule, named):
    text, whole = {"type": "string", "maxLength": 9}, {"type": "integer"}
    spec = with_fields(protocol=text, zone=text, low=whole, high=whole, tls=with_fields(key=text))
    (finding,) = warnings_of(crd_around(spec | {"x-kubernetes-validations": [{"rule": rule}]}))
    others = finding.hint.partition("write the rule as")[0]
    if named:
        assert others.startswith(f"if {named} must always be set, make it `required`; ")
        assert "`default`" in others
    else:
        assert others == ""


def test_a_keyword_is_not_moved_to_where_it_would_refuse_an_example():
    addresses = {"type": "array", "items": {"type": "string"}, "format": "ipv6"}
    spec = with_fields(a=addresses | {"description": "Such as 192.0.2.1."}, b=addresses)
    assert {each.cause.field: each.hint for each in warnings_of(crd_around(spec))} == {
        "spec.a": 'remove it: under `items` it would refuse "192.0.2.1"',
        "spec.b": "move it under `items`",
    }


@pytest.mark.slow
def test_each_of_a_thousand_reads_gets_its_guard():
    rule = " && ".join(f"self.port != {number}" for number in range(1000))
    spec = with_fields(port={"type": "integer"}) | {"x-kubernetes-validations": [{"rule": rule}]}
    (finding,) = warnings_of(crd_around(spec))
    assert finding.hint.count("!has(self.port) || ") == 1000


def test_a_hint_keeps_the_backquotes_of_a_key():
    rules = [{"rule": "self.`a-b` != 5 && self.`in` != 1"}]
    spec = {"additionalProperties": {"type": "integer"}, "x-kubernetes-validations": rules}
    crd, release = crd_around(spec), KubeVersion.parse("1.37")
    (finding,) = warnings_of(crd, release)
    mended = with_hint_applied(crd, finding)
    assert not lint_crd(mended, release).errors
    assert warnings_of(mended, release) == []


def test_a_suggested_name_is_quoted_as_json():
    spec = with_fields(**{'say "hi"': {"type": "string"}}) | {"required": ['Say "hi"']}
    (finding,) = warnings_of(crd_around(spec))
    assert finding.hint == r'did you mean "say \"hi\""?'


def test_a_length_beside_a_pattern_is_meant_for_the_items():
    texts = {"type": "array", "items": {"type": "string"}, "maxLength": 9, "pattern": "^a+$"}
    findings = warnings_of(crd_around({"properties": {"names": texts}}))
    assert [finding.hint for finding in findings] == ["move it under `items`"] * 2


def test_a_crd_too_large_to_apply_is_told_what_would_fit():
    crd = crd_around({"description": "a"})
    spec = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
    spec["description"] += "a" * (MAX_ANNOTATION_BYTES - applied_size(crd))
    assert warnings_of(crd) == []
    spec["description"] += "a"
    (finding,) = warnings_of(crd)
    assert "drop the descriptions" in finding.hint
    assert "metadata.annotations: Too long" in finding.detail
    spec["title"] = spec.pop("description") * 2
    assert "drop the descriptions" not in warnings_of(crd)[0].hint


@pytest.mark.parametrize("character", "<>&\u2028\u2029")
def test_a_character_that_go_escapes_takes_six_bytes(character):
    plain, escaped = (crd_around({"description": text}) for text in ("a" * 12, character * 2))
    assert applied_size(escaped) == applied_size(plain)


def test_cluster_monitoring_refuses_its_default_send_policy(corpus):
    (path,) = corpus.glob("openshift-api/config/v1alpha1/**/*clustermonitorings.crd.yaml")
    findings = warnings_of(read_file(path)[0].data)
    (finding,) = (each for each in findings if "metadataConfig" in each.message)
    assert "no such key: custom" in finding.detail
    assert "'metadataConfig': {'sendPolicy': 'Default'}" in str(finding.witness[-1].object)
