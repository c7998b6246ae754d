"""Running `upgradegate validate` on a small CRD of our own."""

import json
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent, indent

from click.testing import CliRunner

from upgradegate._commands.main import main

WIDGET_CRD = r"""
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [colour]
              properties:
                colour: {type: string, enum: [red, green], default: red}
                size: {type: integer, maximum: 10}
                version: {type: string}
                note: {type: string, nullable: true}
                digits: {type: string, pattern: '^\d+$'}
                anything: {x-kubernetes-preserve-unknown-fields: true}
                owner:
                  type: string
                  x-kubernetes-validations:
                    - {rule: self == oldSelf, message: owner is immutable}
            status:
              type: object
              properties:
                ready: {type: boolean}
""".lstrip()
DEPLOYMENT = (
    "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n"
    "spec: {replicas: 1, selector: {matchLabels: {app: a}}, template: "
    "{metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}}\n"
)


def widget(spec="size: 1", metadata="name: one"):
    """A manifest whose spec starts on line 5, column 3."""
    head = f"apiVersion: example.com/v1\nkind: Widget\nmetadata: {{{metadata}}}\nspec:\n"
    return head + indent(dedent(spec).strip(), "  ") + "\n"


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def invoke(*arguments, stdin=None):
    arguments = ["validate", *map(str, arguments)]
    return CliRunner().invoke(main, arguments, input=stdin, catch_exceptions=False)


@dataclass
class Report:
    exit_code: int
    results: list

    @property
    def statuses(self):
        return [result["status"] for result in self.results]

    @property
    def findings(self):
        return [finding for result in self.results for finding in result["findings"]]

    @property
    def finding(self):
        (only,) = self.findings
        return only

    @property
    def places(self):
        return ["{file}:{line}:{column}".format(**finding) for finding in self.findings]

    @property
    def stored(self):
        (only,) = self.results
        return only["stored"]


def validate(*arguments, stdin=None):
    result = invoke("-o", "json", "--print-stored", *arguments, stdin=stdin)
    return Report(result.exit_code, json.loads(result.stdout)["results"])


def check(content, *options):
    """Validate one file against the Widget CRD."""
    return validate("--crd", "crd.yaml", *options, write("new.yaml", content))
