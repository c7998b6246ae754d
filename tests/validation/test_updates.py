import pytest

from tests.validation.running import check, validate, widget, write


def update(old, new):
    return check(new, "--old", write("old.yaml", old))


def test_a_paired_object_is_held_to_transition_rules():
    report = update(widget("owner: ann"), widget("owner: bob"))
    assert report.places == ["new.yaml:5:10"]
    assert report.finding["message"].endswith("owner is immutable")


def test_an_unchanged_bad_value_does_not_block_other_edits():
    assert update(widget("size: 11"), widget("size: 11\nnote: new")).statuses == ["passed"]
    assert update(widget("size: 11"), widget("size: 12")).statuses == ["failed"]


def test_an_update_keeps_the_stored_status():
    old, new = (widget() + f"status: {{ready: {ready}}}\n" for ready in ("true", "false"))
    assert update(old, new).stored["status"] == {"ready": True}


@pytest.mark.parametrize(
    ("old", "new", "paired"),
    [
        ("name: one, namespace: a", "name: one, namespace: a", True),
        ("name: one, namespace: default", "name: one", True),
        ("name: one, namespace: a", "name: one, namespace: b", False),
        ("name: one", "name: two", False),
        ("generateName: one-", "generateName: one-", False),
    ],
)
def test_objects_pair_by_namespace_and_name(old, new, paired):
    report = update(widget("owner: ann", old), widget("owner: bob", new))
    assert len(report.findings) == paired


def test_another_kind_of_the_same_name_is_not_a_partner():
    old = widget("owner: ann").replace("example.com", "other.example")
    assert update(old, widget("owner: bob")).statuses == ["passed"]


def test_a_cluster_scoped_object_pairs_whatever_namespace_is_written(folder):
    crd = folder / "crd.yaml"
    crd.write_text(crd.read_text().replace("Namespaced", "Cluster"))
    report = update(widget("owner: ann"), widget("owner: bob", "name: one, namespace: a"))
    assert report.statuses == ["failed"]


def test_a_partner_missed_for_want_of_a_namespace_is_pointed_out():
    report = update(widget("owner: ann", "name: one, namespace: shop"), widget("owner: bob"))
    assert (report.exit_code, report.finding["severity"]) == (0, "warning")
    assert "--old has it in shop" in report.finding["message"]


def test_the_old_objects_may_be_piped_in():
    new = write("new.yaml", widget("owner: bob"))
    report = validate("--crd", "crd.yaml", "--old", "-", new, stdin=widget("owner: ann"))
    assert report.statuses == ["failed"]


def test_a_broken_old_file_never_lets_a_run_pass():
    report = update("[", widget())
    assert (report.exit_code, report.finding["file"]) == (2, "old.yaml")


def test_an_old_object_with_no_namespace_is_pointed_out():
    report = update(widget(), widget(metadata="name: one, namespace: prod"))
    assert report.finding["message"].endswith("namespace prod; --old has it in default")


@pytest.mark.parametrize(
    ("export", "exit_code"),
    [("", 2), ("Error from server", 2), ("{apiVersion: v1, kind: List, items: []}", 0)],
)
def test_a_failed_export_does_not_turn_updates_into_creates(export, exit_code):
    new = write("new.yaml", widget())
    assert validate("--crd", "crd.yaml", "--old", "-", new, stdin=export).exit_code == exit_code
