import pytest

from tests.gates.judging import config_of, default_config
from upgradegate._kube.files.source import InputError

CONFIG = "apiVersion: upgradegate/v1\nkind: Config\n"
RESOURCES = "resources: [{group: example.com, version: v1, kind: Thing, plural: things}]\n"
GATE = f"""apiVersion: upgradegate/v1
kind: Gate
name: thing
{RESOURCES}target: self.spec.version
states:
  - state: RollingOut
    when: status.busy
"""
OVERLAY = f"apiVersion: upgradegate/v1\nkind: Overlay\nname: thing\n{RESOURCES}"


def names(config):
    return [gate.name for gate in config.gates]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("- a", 1, "must be a mapping"),
        ("gates: {}", 1, "apiVersion must be upgradegate/v1"),
        (CONFIG.replace("Config", "Conf"), 2, "kind must be one of"),
        (CONFIG + "a: b: c", 3, ""),
        (CONFIG + "prefligth: Gate", 3, 'unknown key "prefligth"; did you mean "preflight"'),
        (CONFIG + "preflight: Gate\npreflight: Allow", 4, "preflight"),
        (CONFIG + "lookupTimeoutSeconds: 0", 3, "must be between"),
        (CONFIG + "lookupTimeoutSeconds: true", 3, "must be a number"),
        (CONFIG + "gates:\n  nodepool:\n    action: Off", 5, "one of Deny, Warn, Audit, Disabled"),
        (CONFIG + "gates:\n  nodepol: {action: Warn}", 4, 'did you mean "nodepool"'),
        (CONFIG + "include:\n  - absent.yaml", 4, "absent.yaml does not exist"),
        (CONFIG + "include:\n  - " + "n" * 300, 4, "nnn does not exist"),
        (CONFIG + "---\n" + CONFIG, 5, "only one Config"),
        (GATE.replace("target: self.spec.version\n", ""), 1, "needs 'target'"),
        (GATE.replace(RESOURCES, "resources: []\n"), 4, "needs 'resources'"),
        (GATE.replace("things", "'*'"), 4, "plural must be"),
        (GATE.replace("name: thing", "name: Thing"), 3, "lower-case"),
        (GATE.replace("RollingOut", "Rolling"), 7, "state must be one of"),
        (GATE.replace("status.busy", "true"), 8, "must be a string; quote it"),
        (GATE.replace("status.busy", "status.busy =="), 8, "when does not compile"),
        (GATE.replace("status.busy", "stauts.busy"), 8, "undeclared reference to 'stauts'"),
        (GATE.replace("self.spec", "status"), 5, "undeclared reference to 'status'"),
        (GATE + "variables: [{name: a, expression: a}]", 9, "undeclared reference to 'a'"),
        (GATE + "variables: [{name: status, expression: '1'}]", 9, "already taken"),
        (GATE + "overrideFrom: owner", 9, "must name an entry of related"),
        (GATE + "---\n" + GATE, 12, "already called 'thing'"),
        (OVERLAY + "schema: {type: object}\ndenyIfPruned: [a..b]", 6, "joined by dots"),
        (OVERLAY + "schema:\n  type: object\n  properties: 3", 7, "properties"),
        (OVERLAY + "schema:\n  type: object\n  requierd: [a]", 7, "requierd"),
        (
            OVERLAY + "schema:\n  type: object\n  properties:\n    a: {type: string, pattern: (}",
            8,
            "pattern",
        ),
        (
            OVERLAY + "schema:\n  type: object\n  x-kubernetes-validations:\n    - rule: 1 +",
            8,
            "rule",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_mistake_names_the_file_the_line_and_the_cause(tmp_path, text, line, cause):
    with pytest.raises(InputError) as refusal:
        config_of(tmp_path, text)

    assert str(refusal.value).startswith(f"{tmp_path / 'config.yaml'}:{line}:")
    assert cause in refusal.value.cause


def test_gates_come_from_the_same_file_and_from_included_folders(tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "more" / "other.yaml").write_text(GATE.replace("name: thing", "name: other"))

    config = config_of(tmp_path, f"{CONFIG}include: [more]\n---\n{GATE}")

    assert names(config) == [*names(default_config()), "thing", "other"]


def test_a_gate_replaces_the_built_in_of_its_name(tmp_path):
    config = config_of(tmp_path, GATE.replace("name: thing", "name: nodepool"))

    assert names(config) == names(default_config())
    assert config.gates[names(config).index("nodepool")].definition.resources[0].kind == "Thing"


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    assert "thing" in names(config_of(tmp_path, "\ufeff" + GATE.replace("\n", "\r\n")))


def test_an_empty_file_gives_the_defaults(tmp_path):
    assert config_of(tmp_path, "# nothing yet\n").settings == default_config().settings
