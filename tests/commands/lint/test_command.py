import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from tests.schema.install.cases import with_rule
from tests.schema.install.samples import TEXT, array, crd_with_spec, ruled
from tests.support.paths import ROOT
from upgradegate._commands.main import main
from upgradegate._commands.reporters import FORMATS
from upgradegate._kube.files.writing import dump_yaml

GOOD = dump_yaml(crd_with_spec(TEXT))
BAD = dump_yaml(with_rule("self.sise > 0"))


@pytest.fixture
def lint(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=None, **files):
        for name, text in files.items():
            (tmp_path / f"{name}.yaml").write_bytes(text.encode())
        return CliRunner().invoke(main, ["lint", *arguments], stdin, catch_exceptions=False)

    return run


def place_of(text, part):
    before = text[: text.index(part)].split("\n")
    return f"{len(before)}:{len(before[-1]) + 1}"


def test_our_own_crds_pass_with_only_the_faults_of_the_crds_that_they_stand_for(lint):
    result = lint("-o", "json", str(ROOT / "schemas" / "crds"))
    results = json.loads(result.output)["results"]
    assert [each["status"] for each in results] == ["passed"] * 5
    codes = sorted(finding["code"] for each in results for finding in each["findings"])
    assert codes == [*["EscapableRule"] * 2, "UnguardedField"]


@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_finding_has_the_place_and_the_servers_words(lint, save):
    text = f"{GOOD}--- # the next\n{BAD}"
    result = lint("crd.yaml", crd=save(text))
    assert result.exit_code == 1
    assert result.output.startswith(f"crd.yaml:{place_of(text, 'self.sise')}: error: ")
    assert "compilation failed: ERROR: <input>:1:5: undefined field 'sise'\n" in result.output
    assert result.output.endswith("1 passed, 1 failed\n")


def test_a_cost_finding_names_the_missing_bounds(lint):
    crd = crd_with_spec(ruled(array(TEXT), "self.all(a, self.exists_one(b, a == b))"))
    result = lint("crd.yaml", crd=dump_yaml(crd))
    assert result.exit_code == 1
    assert "hint: add maxItems to spec, maxLength to spec[*]" in result.output


def test_a_misspelt_keyword_is_an_error_with_a_suggestion(lint):
    text = dump_yaml(crd_with_spec({**TEXT, "maxlength": 3}))
    result = lint("crd.yaml", crd=text)
    assert result.exit_code == 1
    assert f"crd.yaml:{place_of(text, 'maxlength')}: error: " in result.output
    assert 'did you mean "maxLength"?' in result.output


def test_one_that_the_server_would_drop_is_a_warning(lint):
    result = lint("crd.yaml", crd=dump_yaml(crd_with_spec(array({**TEXT, "maxlength": 3}))))
    assert result.exit_code == 0
    assert "warning: " in result.output


@pytest.mark.parametrize(
    "text",
    [
        GOOD.replace("k8s.io/v1", "k8s.io/v1beta1"),
        GOOD.replace("CustomResourceDefinition", "CustomResourceDefiniton"),
        GOOD.replace("apiVersion:", "apiversion:"),
    ],
)
def test_a_slip_in_the_type_is_a_finding(lint, text):
    result = lint("crd.yaml", crd=text)
    assert result.exit_code == 1
    assert "no matches for kind" in result.output


@pytest.mark.parametrize("text", ["", "# nothing\n", "words", "[1]", "apiVersion: v1\nkind: Pod\n"])
def test_a_run_without_a_crd_does_not_pass(lint, text):
    result = lint("other.yaml", other=text)
    assert result.exit_code == 2
    assert "other.yaml: error: no CustomResourceDefinition is here" in result.output


def test_other_files_are_skipped_in_a_folder_and_remarked_on_when_named(lint):
    assert lint(".", crd=GOOD, values="a: 1").output == "1 passed, 0 failed, 1 skipped\n"
    result = lint("crd.yaml", "values.yaml")
    assert result.exit_code == 0
    assert "values.yaml: warning: no CustomResourceDefinition is here" in result.output


def test_an_unreadable_file_does_not_stop_the_others(lint):
    result = lint("broken.yaml", "absent.yaml", "crd.yaml", broken="a: [", crd=GOOD)
    assert result.exit_code == 2
    assert result.output.endswith("1 passed, 0 failed, 2 unreadable\n")


def test_reads_a_list_from_standard_input(lint):
    items = [crd_with_spec(TEXT), crd_with_spec({})]
    result = lint("-", stdin=json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
    assert result.output.startswith("<stdin>:1:")
    assert result.output.endswith("1 passed, 1 failed\n")


def test_the_release_decides_which_libraries_there_are(lint):
    crd = dump_yaml(with_rule("isSemver(self.name)"))
    assert lint("crd.yaml", crd=crd).exit_code == 0
    assert lint("--kube-version", "1.33", "crd.yaml").exit_code == 1


@pytest.mark.parametrize("output_format", FORMATS)
def test_every_format_carries_the_finding(lint, output_format):
    result = lint("-o", output_format, "crd.yaml", crd=BAD)
    assert result.exit_code == 1
    assert "undefined field" in result.output


LOOSE = dump_yaml(crd_with_spec({"type": "string", "pattern": "^daily|weekly$"}))


def test_a_warning_is_shown_with_its_witness_and_fails_only_when_strict(lint):
    result = lint("a.yaml", a=LOOSE)
    assert result.output.startswith(f"a.yaml:{place_of(LOOSE, '^daily')}: warning: ")
    assert "| - create: {spec: " in result.output
    assert "| hint: write the pattern as `^(daily|weekly)$`" in result.output
    assert (result.exit_code, lint("--strict", "a.yaml").exit_code) == (0, 1)


def test_a_warning_is_switched_off_by_its_code(lint, tmp_path):
    quiet = "1 passed, 0 failed\n"
    for mode in ("--strict", "--no-strict"):
        assert lint(mode, "a.yaml", a=LOOSE).output.splitlines()[0].endswith(" [LoosePattern]")
    assert lint("--strict", "--ignore-warning", "LoosePattern", "a.yaml").output == quiet
    (tmp_path / ".upgradegate.yaml").write_text("ignoreWarnings: [LoosePattern, NoCRD]")
    assert lint("--strict", "a.yaml", "b.yaml", b="a: 1").exit_code == 0
    assert lint("--strict", "--ignore-warning", "NoCRD", "a.yaml").exit_code == 1


def test_an_error_is_not_switched_off(lint):
    assert lint("--ignore-warning", "UnknownField", "a.yaml", a=f"{GOOD}sepc: 1\n").exit_code == 1
    for mode in ("--strict", "--no-strict"):
        assert lint(mode, "a.yaml").output.splitlines()[0].endswith('unknown field "sepc"')


def test_a_misspelt_code_gets_a_suggestion(lint, tmp_path):
    by_flag = lint("--ignore-warning", "loose-pattern", "a.yaml", a=LOOSE)
    (tmp_path / ".upgradegate.yaml").write_text("ignoreWarnings: [LosePattern]")
    by_file = lint("a.yaml")
    assert ".upgradegate.yaml:1:18" in by_file.output
    for result in (by_flag, by_file):
        assert result.exit_code == 2
        assert 'did you mean "LoosePattern"?' in result.output


def test_validate_is_quiet_about_warnings_and_loads_no_search(tmp_path):
    (tmp_path / "a.yaml").write_text(LOOSE)
    command = [sys.executable, "-X", "importtime", "-m", "upgradegate", "validate", "a.yaml"]
    result = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True)
    assert result.stdout == "1 passed, 0 failed\n"
    assert "_schema.install." in result.stderr
    assert "_analysis.witness.search" not in result.stderr
    assert "_analysis.warnings.survey" not in result.stderr


def test_an_escape_by_removing_all_of_spec_is_given_only_when_asked_for(lint, tmp_path):
    crd = str(ROOT / "examples/ci/crds")
    assert lint("--strict", crd).output == "1 passed, 0 failed\n"
    assert "[EscapableBySpec]" in lint("--enable-warning=EscapableBySpec", crd).output
    (tmp_path / ".upgradegate.yaml").write_text("enableWarnings: [EscapableBySpec]")
    assert lint("--strict", crd).exit_code == 1
    assert lint("--strict", "--ignore-warning=EscapableBySpec", crd).exit_code == 0
