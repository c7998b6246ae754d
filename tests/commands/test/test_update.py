"""`--update` writes expectations, and nothing else."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.commands.test.samples import (
    HEAD,
    backup,
    backup_crd,
    closing_line,
    save,
    spec_schema,
    suite_of,
)
from tests.support.fuzzing import fuzz_cases
from upgradegate._commands.test.editing import with_expectations
from upgradegate._commands.test.expectations import Expectation
from upgradegate._commands.test.suite import only_document, read_suite
from upgradegate._kube.files.reading import read_file
from upgradegate._kube.files.source import Source

FILE = Path("a.testsuite.yaml")
GOOD = "{apiVersion: example.com/v1, kind: Backup, spec: {volume: data}}"
BAD = "{apiVersion: example.com/v1, kind: Backup, spec: {}}"
ERROR = "expectedError: 'spec.volume: Required value'"
STORED = """\
+    expected: |
+      apiVersion: example.com/v1
+      kind: Backup
+      spec:
+        volume: data
+        copies: 3"""

# Each is a diff of what follows `onCreate:`.
LAYOUTS = {
    "comments and blank lines": f"""
   # About a.
   - name: a   # aligned
     initial: |
       {GOOD}
       # In the object.
{STORED}

     # About b.
   - initial: '{BAD}'
     name: b # last
       # More about b.
+    {ERROR}

 # The end.""",
    "a scalar that keeps its blank lines": f"""
   - name: a
     initial: |+
       {BAD}

+    {ERROR}
 name: Backups""",
    "an object in place": f"""
   -   initial:
         apiVersion: example.com/v1
         kind: Backup
         spec: {{
           }}
+      {ERROR}

 name: Backups""",
    "aliases and merges": f"""
   - &first
     name: a
     initial: &bad '{BAD}'
     expectedError: Required
   - name: b
     initial: *bad  # shared
+    {ERROR}
   - <<: {{initial: *bad}}
     name: c
+    {ERROR}""",
    "an empty expectation": f"""
   - name: a
-    expected:  # to do
+    {ERROR}  # to do
     initial: '{BAD}'""",
    "a flow mapping": f"""
-  - {{name: a, initial: '{BAD}', }} # flow
+  - {{name: a, initial: '{BAD}', "expectedError": "spec.volume: Required value", }} # flow""",
    "an error that became an object": f"""
   - name: wrong
-    expectedError: >-  # why
-      Required
-      value
{STORED.replace("expected: |", "expected: |  # why")}

     initial: '{GOOD}'""",
    "an object that became an error": f"""
   - name: wrong
     initial: '{BAD}'
-    expected: |
-      {BAD}
+    {ERROR}
     # After.""",
    "comments in an expectation's text": f"""
   - name: wrong
     initial: '{BAD}'
-    expected: |
-      # Why.
-      spec: {{volume: 'a # b'}}  # Kept.
+    # Why.
+    # Kept.
+    {ERROR}""",
    "comments in an expectation in place": f"""
   - name: wrong
     initial: '{BAD}'
-    expected:  # First.
-      # Second.
-      note: |  # Third.
-        # Text.
-      size: 2  # Last.
+    # First.
+    # Second.
+    # Third.
+    # Last.
+    {ERROR}""",
    "a placeholder": f"""
   - name: a
     initial: '{BAD}'
-    expected: |
-      # To do.
+    # To do.
+    {ERROR}""",
    "two expectations": f"""
   - name: wrong
     initial: '{BAD}'
-    expectedError: Other # first
+    {ERROR} # first
-    expected: |
-      {BAD}
 name: Backups""",
}
SAVED_AS = {
    "plain": lambda text: text,
    "Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "no last line break": lambda text: text.removesuffix("\n"),
}


def sides(diff):
    lines = diff.split("\n")[1:]
    return [
        HEAD + "  onCreate:\n" + "".join(f"{line[1:]}\n" for line in lines if line[:1] != other)
        for other in "+-"
    ]


def written(key, section="onCreate"):
    return [case.get(key) for case in read_file(FILE)[0].data["tests"][section]]


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_only_the_expectation_changes_and_a_second_run_changes_nothing(run, layout, saved_as):
    before, after = map(SAVED_AS[saved_as], sides(LAYOUTS[layout]))
    options = ["--update", "-k", "wrong"] if "wrong" in before else ["--update"]
    result = run(*options, suite=before)
    assert FILE.read_bytes().decode() == after
    assert result.exit_code == 0
    assert "a.testsuite.yaml: updated" in result.output
    assert "updated" not in run(FILE, *options).output
    assert FILE.read_bytes().decode() == after


def test_a_json_suite_stays_json(run):
    cases = [{"initial": backup(volume="é\u2028😀")}, {"initial": BAD}]
    suite = {"crd": "crd.yaml", "tests": {"onCreate": cases}}
    assert run("--update", suite=json.dumps(suite, indent=2)).exit_code == 0
    accepted, refused = json.loads(FILE.read_bytes())["tests"]["onCreate"]
    assert "copies: 3" in accepted["expected"]
    assert refused["expectedError"] == "spec.volume: Required value"


def test_a_failing_case_is_rewritten_only_if_k_chooses_it(run):
    cases = [{"name": name, "initial": BAD, "expectedError": "Other"} for name in ("one", "two")]
    passing = {"name": "one more", "initial": BAD, "expectedError": "Required"}
    assert closing_line(run("--update", suite=suite_of(*cases, passing))) == "1 passed, 2 failed"
    assert closing_line(run(FILE, "--update", "-k", "one")) == "2 passed, 0 failed"
    assert written("expectedError") == ["spec.volume: Required value", "Other", "Required"]


def test_an_update_gets_the_key_of_the_write_that_was_refused(run):
    moved = {"initial": backup(), "updated": backup(volume="logs")}
    paused = {"initial": backup(), "updated": backup(status={"phase": "Paused"})}
    never_stored = {"initial": BAD, "updated": backup()}
    result = run("--update", suite=suite_of(moved, paused, never_stored))
    assert closing_line(result) == "2 passed, 1 failed"
    assert [bool(text) for text in written("expectedError", "onUpdate")] == [True, False, False]
    assert written("expectedStatusError", "onUpdate")[1].startswith("status.phase: Unsupported")


def test_a_case_whose_crd_files_disagree_is_left(run):
    other = backup_crd()
    spec_schema(other)["properties"]["copies"]["default"] = 1
    save("other.yaml", other)
    suite = suite_of({"initial": GOOD}, {"initial": BAD})
    result = run("--update", "--crd", "crd.yaml", "--crd", "other.yaml", suite=suite)
    assert "was not updated: its CRD files give different results" in result.output
    assert written("expected") == [None, None]
    assert written("expectedError") == [None, "spec.volume: Required value"]


@pytest.mark.parametrize(("right", "typo"), [("Backup", "Bakcup"), ("/v1", "/v2")])
def test_a_mistyped_object_is_not_made_to_pass(run, right, typo):
    result = run("--update", suite=suite_of({"initial": GOOD.replace(right, typo)}))
    assert "apiVersion or kind is not the CRD's" in result.output
    assert (result.exit_code, written("expectedError")) == (1, [None])


def test_a_value_that_looks_like_a_generated_name_stays_in_the_error(run):
    case = {"initial": backup(), "updated": backup(status={"phase": "test-value"})}
    run("--update", suite=suite_of(case))
    [error] = written("expectedStatusError", "onUpdate")
    assert error.startswith('status.phase: Unsupported value: "test-value"')


def test_an_expectation_that_another_case_shares_is_left(run):
    cases = f"""  onCreate:
  - name: one
    initial: '{BAD}'
    expectedError: &shared Other
  - name: one more
    initial: '{BAD}'
  - name: two
    initial: '{BAD}'
    expectedError: *shared
"""
    result = run("--update", "-k", "one", suite=HEAD + cases)
    assert '"one" was not updated: its text is shared' in result.output
    assert written("expectedError") == ["Other", "spec.volume: Required value", "Other"]


def test_a_link_stays_a_link_and_the_mode_is_kept(run):
    target = save("real.yaml", suite_of({"initial": BAD}))
    target.chmod(0o640)
    FILE.symlink_to(target)
    assert run(FILE, "--update").exit_code == 0
    assert FILE.is_symlink()
    assert (ERROR in target.read_text(), target.stat().st_mode & 0o777) == (True, 0o640)


@pytest.mark.parametrize(("fault", "exit_code"), [(KeyboardInterrupt, 130), (OSError, 2)])
def test_an_interrupted_write_leaves_the_file_whole(run, folder, monkeypatch, fault, exit_code):
    def interrupt(*_):
        raise fault

    monkeypatch.setattr(os, "replace", interrupt)
    suite = suite_of({"initial": BAD})
    assert run("--update", suite=suite).exit_code == exit_code
    assert FILE.read_text() == suite
    assert sorted(path.name for path in folder.iterdir()) == [FILE.name, "crd.yaml"]


TEXT = st.text(
    st.sampled_from("a '\"\\#:|-\n\r\t\x00\x7f\x85\u2028\ufeffé😀\U0010ffff"), min_size=1
)


@settings(max_examples=fuzz_cases(200))
@given(TEXT, TEXT, st.booleans(), st.sampled_from(list(LAYOUTS)), st.sampled_from(["\n", "\r\n"]))
def test_any_text_reads_back_as_it_was_written(key, text, as_error, layout, newline):
    before = sides(LAYOUTS[layout])[0].replace("\n", newline)
    *others, case = read_suite(only_document(Source("suite", before))).cases
    expectation = Expectation(*(("expectedError", text) if as_error else ("expected", {key: text})))
    after = with_expectations(before, [(case, expectation)])
    updated = read_suite(only_document(Source("suite", after)))
    assert updated.cases == [*others, case.expecting(expectation.key, expectation.value)]


def test_an_input_that_ends_in_an_alias_is_updated(run):
    metadata = "metadata:\n        finalizers:\n        - &f a.b/c\n        - *f # same\n"
    head = "apiVersion: example.com/v1\n      kind: Backup\n      spec: {volume: a}\n      "
    suite = f"crd: crd.yaml\ntests:\n  onCreate:\n  - name: x\n    initial:\n      {head}{metadata}"
    assert "updated 1 of its cases" in run("--update", suite=suite).output
    assert Path("a.testsuite.yaml").read_text().startswith(f"{suite}    expected")


def test_the_owner_is_kept(run):
    save(path := Path("a.testsuite.yaml"), suite_of({"initial": backup()}))
    owner = (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown(path, *owner)
    assert "updated 1" in run("--update", path).output
    assert (path.stat().st_uid, path.stat().st_gid) == owner


def test_a_run_that_is_told_to_stop_while_it_writes_leaves_no_draft(folder):
    program = """if True:
        import os, pathlib, shutil
        from upgradegate._kube.files.replacing import replace_file
        shutil.copymode = lambda *_: os.kill(os.getpid(), 15)
        replace_file(pathlib.Path("crd.yaml"), b"new")
    """
    assert subprocess.run([sys.executable, "-c", program]).returncode == -signal.SIGTERM
    assert [path.read_text() for path in folder.iterdir()] == ["new"]
