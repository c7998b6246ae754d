"""Helm refuses a mistake in a user's document where the server would, and nowhere else."""

import pytest
import yaml

from tools.chart_files import BETWEEN_KEYS, RECORDS
from upgradegate._gates import definition, functions, group
from upgradegate._gates.config.loading import load_config
from upgradegate._kube.files import InputError

GATE = """
apiVersion: upgradegate/v1
kind: Gate
name: database
resources: [{group: example.com, version: v1, kind: Database, plural: databases}]
target: self.spec.version
states: [{state: RollingOut, when: "true"}]
"""
FUNCTIONS = "---\napiVersion: upgradegate/v1\nkind: Functions\nname: db\nfunctions: "
PODS = "{group: '', version: v1, plural: pods}"

MISTAKES = {
    GATE + "instaled: self.a": 'a has the unknown key "instaled"; the choices are blocked',
    GATE + "waysOut: {wait: {advise: a}}": 'a.waysOut.wait has the unknown key "advise"',
    GATE + "fixesForward: {form: a}": 'a.fixesForward has the unknown key "form"',
    GATE + "related: {b: {lables: a}}": 'a.related.b has the unknown key "lables"',
    GATE.replace("RollingOut", "Rollingout"): "a.states[0].state must be one of",
    GATE.replace('"true"', "true"): "a.states[0].when must be a string; quote it",
    GATE.replace(', when: "true"', ""): "a.states[0] needs when",
    GATE.replace('{state: RollingOut, when: "true"}', ""): "a needs states",
    GATE.replace("name: database", "name: Database"): "a.name must be at most 50 lower-case",
    GATE.replace("version: v1, ", ""): "a.resources[0] needs either version or versions",
    GATE + "operations: UPDATE": "a.operations must be a list",
    GATE + "notes: [null]": "a.notes[0] must be a mapping",
    GATE + "optIn: 'true'": "a.optIn must be true or false",
    GATE + "blockedAfterSeconds: 1.5": "a.blockedAfterSeconds must be a whole number",
    GATE + "blockedAfterSeconds: 0": "a.blockedAfterSeconds must be between 1 and 31536000",
    GATE + f"related: {{b: {{gate: nodepool, resource: {PODS}}}}}": "a.related.b can have resource",
    GATE + "related: {b: {gate: nodepool, fields: []}}": "a.related.b can have gate or fields",
    GATE + "overrideFrom: b": "a.overrideFrom must name an entry of related",
    GATE + "variables: [{name: status, expression: '1'}]": "a: the name status is already taken",
    GATE + "---" + GATE: "a: another Gate is already called database",
    GATE + FUNCTIONS + "[{name: b, expresion: '1'}]": "a.functions[0] has the unknown key",
}


def save(folder, text):
    (folder / "gate.yaml").write_text(text)
    return folder / "gate.yaml"


@pytest.mark.parametrize(("text", "words"), MISTAKES.items(), ids=MISTAKES.values())
def test_helm_refuses_what_the_server_would(template, tmp_path, text, words):
    file = save(tmp_path, text)
    with pytest.raises(InputError):
        load_config(file)
    assert f"customGates.{words}" in template(f"--set-file=customGates.a={file}").stderr


def test_the_edges_of_the_format_pass_and_reach_the_server_whole(render, tmp_path):
    file = save(
        tmp_path,
        GATE
        + "installed: null\nnotes: []\noptIn: false\nblockedAfterSeconds: 31536000\n"
        + f"fixesForward: {{}}\nrelated: {{b: {{resource: {PODS}, fields: [spec.größe]}}}}\n"
        + FUNCTIONS
        + "[{name: status, expression: '1'}]",
    )
    original = load_config(file).gates[-1].definition
    config = render(f"--set-file=customGates.a={file}")["ConfigMap/upgradegate-config"]
    assert (
        load_config(save(tmp_path, config["data"]["config.yaml"])).gates[-1].definition == original
    )


def test_a_gate_given_as_a_mapping_is_checked_too(template, tmp_path):
    values = {"customGates": {"a": yaml.safe_load(GATE) | {"instaled": "self.a"}}}
    assert '"instaled"' in template("--values", save(tmp_path, yaml.safe_dump(values))).stderr


def test_the_table_knows_every_record_that_compares_its_keys():
    records = [
        *RECORDS.values(),
        *(x for m in (definition, functions, group) for x in vars(m).values()),
    ]
    assert {each for each in records if hasattr(each, "__post_init__")} == set(BETWEEN_KEYS)
