"""`upgradegate lint` on gates, functions, overlays and configs."""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.gates.guide import write_files
from tests.gates.server_expressions import TARGETS, gate_with
from tests.support.paths import ROOT
from upgradegate._commands.main import main

RULES = [
    ROOT / "schemas",
    *(ROOT / "tests/released/files" / name for name in ("gates", "overlays")),
]
FUNCTIONS = """\
apiVersion: upgradegate/v1
kind: Functions
name: db
functions:
  - {name: statusOf, parameters: [object], expression: object.status}
"""
EXTRAS = """\
related:
  peers: {}
  pools: {gate: nodepool}
variables:
  - {name: summary, expression: "{'size': self.spec.replicas, 'version': current}"}
"""


@pytest.fixture
def lint(tmp_path, monkeypatch):
    """Lints the guide's files, after `more` is added to its gate."""
    write_files(tmp_path)
    monkeypatch.chdir(tmp_path)
    Path("functions.yaml").write_text(FUNCTIONS)

    def run(more="", arguments=(".",)):
        Path("gate.yaml").write_text(Path("gate.yaml").read_text() + more)
        return invoke(*arguments)

    return run


def invoke(*arguments, stdin=None):
    return CliRunner().invoke(main, ["lint", *map(str, arguments)], stdin, catch_exceptions=False)


def edit(file, old, new):
    text = Path(file).read_text()
    assert old in text
    Path(file).write_text(text.replace(old, new))


def remarks(result):
    """All findings but those which say that a CRD was not given."""
    lines = re.findall(r".*: (?:error|warning): .*", result.output)
    return [line for line in lines if "with no CRD" not in line]


@pytest.mark.slow
def test_built_in_and_released_rules_are_clean():
    result = invoke(*RULES)

    assert result.exit_code == 0, result.output
    assert "deployments.apps" not in result.output


@pytest.mark.parametrize(
    ("right", "wrong", "says"),
    [
        ("self.spec.selector", "self.spec.selectr", 'spec has no field "selectr"'),
        ("  spec.progressDeadlineSeconds:", "  spec.deadline:", 'spec has no field "deadline"'),
        ("hold:\n", "hold:\n  keepStatus: [seen]\n", 'status has no field "seen"'),
        ("healthy: ", "healthy: generation # ", "healthy must give true or false"),
        ("kind: Deployment", "kind: Deploymnet", "the kind of deployments is Deployment"),
    ],
)
def test_a_gate_of_a_built_in_kind_is_typed(right, wrong, says):
    text = (ROOT / "schemas/gates/deployment.yaml").read_text()

    assert says in invoke("-", stdin=text.replace(right, wrong)).output


@pytest.mark.slow
def test_they_are_clean_against_the_real_crds(corpus):
    versions = corpus.glob("openshift-api/config/v1/zz_generated.crd-manifests/*_clusterversions*")
    crds = [*versions, *(corpus / name for name in ("controllers", "hypershift", "olm"))]
    of_bundled_crds = [f"--ignore-warning={code}" for code in ("EscapableRule", "UnguardedField")]

    result = invoke(*RULES, *of_bundled_crds, *(f"--crd={path}" for path in crds))

    assert (result.exit_code, remarks(result)) == (0, [])
    unchecked = " ".join(re.findall(r"with no CRD.*", result.output))
    # The public data has no CRDs of source-controller.
    assert set(re.findall(r"[-.\w]+\.io\b", unchecked)) == {
        "helmcharts.source.toolkit.fluxcd.io",
        "ocirepositories.source.toolkit.fluxcd.io",
    }


@pytest.mark.parametrize(
    "written",
    [
        "requested == status.verison",
        '"requested == \\"a\\" || requested == status.verison"',
        "'requested == ''a'' || requested == status.verison'",
        "| # status.a\n  requested != ''\n  && requested == status.verison",
        ">-\n  requested != ''\n\n  && requested == status.verison",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_misspelt_field_is_found_at_its_place(lint, written, newline):
    text = Path("gate.yaml").read_text() + f"returns: {written}\n"
    Path("gate.yaml").write_text(text, newline=newline)

    result = invoke("gate.yaml", "--crd=crd.yaml")

    before = text[: text.index(".verison")].split("\n")
    assert result.exit_code == 1
    assert f"gate.yaml:{len(before)}:{len(before[-1]) + 1}: error:" in result.output
    assert 'status has no field "verison"' in result.output
    assert 'did you mean "version"?' in result.output


@pytest.mark.parametrize(
    ("expression", "says"),
    [
        ("conditions.Ready.reson == ''", 'status.conditions[*] has no field "reson"'),
        ("written.spec.replica > 1", 'spec has no field "replica"'),
        ("self.metadata.lables.a == ''", 'did you mean "labels"?'),
        ("peers.exists(p, p.spec.verison == '')", 'spec has no field "verison"'),
        ("pools.exists(p, p.stat == '')", 'pools[*] has no field "stat"'),
        ("summary.sise > 1", 'did you mean "size"?'),
        ("db.statusOf(self).verison == ''", 'status has no field "verison"'),
        ("cel.bind(s, self.?status.orValue({}), s.verison == '')", 'no field "verison"'),
        ("peers.sortBy(p, p.spec.version)[0].spec.verison == ''", 'no field "verison"'),
        ("summary.size == '3'", "no matching overload for '_==_' applied to '(int, string)'"),
        ("status.?version == requested", "applied to '(optional_type(string), string)'"),
        ("conditions.Ready.lastTransitionTime < now", "applied to '(string, timestamp)'"),
        ("status.version", "returns must give true or false, not string"),
        ("requsted == ''", "undeclared reference to 'requsted'"),
    ],
)
def test_what_cannot_work_is_an_error(lint, expression, says):
    result = lint(f"{EXTRAS}returns: {json.dumps(expression)}\n")

    assert (result.exit_code, len(remarks(result))) == (1, 1), result.output
    assert says in result.output


@pytest.mark.parametrize(
    "expression",
    [
        "size([1, 'a', null]) + size({'a': 1, 'b': ''}) > 0",
        "(generation > 1 ? 'a' : null) == null && requested != null",
        "(generation > 1 ? self.spec : status).replicas == 1.0",
        "(peers.map(p, p.spec) + [{'own': 1}]).exists(each, each.own == each.replicas)",
        "status.?version.orValue(0) == 0 && generation in [1.0, 2.0]",
        "'version' in status && status.all(key, status[key] != null) && status != {}",
        "timestamp(conditions.Ready.lastTransitionTime) < now",
        "self.anything.at.all && pools.exists(p, p.object.spec.anything)",
        "[[2], [1]].flatten().distinct().sort().reverse().slice(0, 1) == lists.range(1)",
        "{'a': 'x'}[current] == versions.minor(installed)",
    ],
)
def test_what_our_engine_runs_is_not_refused(lint, expression):
    result = lint(f"{EXTRAS}returns: {json.dumps(expression)}\n")

    assert (result.exit_code, remarks(result)) == (0, [])


@pytest.mark.parametrize(
    "expression", ["has(status.newer) && status.newer", "status.?newer.hasValue()"]
)
def test_a_missing_field_that_is_guarded_is_a_warning(lint, expression):
    result = lint(f"returns: {expression}\n")

    assert result.exit_code == 0
    assert 'warning: Gate database: status has no field "newer"' in result.output


def test_without_the_crd_it_checks_the_rest_and_says_so(lint):
    result = lint("returns: status.verison == generation + 'a'\n", ["gate.yaml"])

    assert "with no CRD, the fields of databases.example.com are not checked" in result.output
    [error] = remarks(result)
    assert "'_+_' applied to '(int, string)'" in error


@pytest.mark.parametrize(("target", "since"), TARGETS.items())
def test_a_target_is_held_to_the_release(target, since):
    gate = json.dumps(gate_with(target=target))

    results = {n: invoke(f"--kube-version=1.{n}", "-", stdin=gate) for n in (32, 33, 34)}

    for minor, result in results.items():
        assert result.exit_code == (0 if since and minor >= since else 1), result.output


@pytest.mark.parametrize(
    ("file", "old", "new", "says"),
    [
        ("gate.yaml", "plural: databases", "plural: dbs", "plural is databases, not dbs"),
        ("gate.yaml", "kind: Database", "kind: Databse", "kind is Database, not Databse"),
        ("gate.yaml", "version: v1,", "version: v2,", "version is v1, not v2"),
        ("gate.yaml", "installed:", "instaled:", 'did you mean "installed"?'),
        ("gate.yaml", "kind: Gate", "kind: Gat", "kind must be one of"),
        ("gate.yaml", "Ready.message", "Ready.observedGeneration", "must give a string, not int"),
        ("overlay.yaml", "replicas:", "replica:", "the CRD has no field spec.replica"),
        ("functions.yaml", "object.status", "object.status + 1 + ''", "no matching overload"),
        ("functions.yaml", "object.status", "objet", "undeclared reference to 'objet'"),
    ],
)
def test_a_mistake_is_reported_once_in_its_own_file(lint, file, old, new, says):
    edit(file, old, new)

    result = lint()

    [error] = remarks(result)
    assert (result.exit_code, error.partition(":")[0], says in error) == (1, file, True), error


def test_a_config_is_checked_with_what_it_includes(lint):
    config = "apiVersion: upgradegate/v1\nkind: Config\ninclude: [gate.yaml]\ngates: {databse: {}}"
    Path("config.yaml").write_text(config)

    result = lint("returns: status.verison == ''\n", ["config.yaml", "crd.yaml"])

    assert [line.partition(":")[0] for line in remarks(result)] == ["config.yaml", "gate.yaml"]


def test_validate_passes_over_these_files(lint):
    result = CliRunner().invoke(main, ["validate", "."])

    # The one that passes is the guide's CRD.
    summary = "skipped 4: not a Kubernetes object\n1 passed, 0 failed, 4 skipped\n"
    assert (result.exit_code, result.output) == (0, summary)
