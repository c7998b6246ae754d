"""Repositories to build, and what their reports say."""

import subprocess

from tests.commands.validate.running import validate, widget, write

CHART = "apiVersion: v2\nname: shop\nversion: 1.0.0\n"
BASE = {"base/kustomization.yaml": "resources: [a.yaml]", "base/a.yaml": widget()}
SIZE_PATCH = """  patches:
  - target: {kind: Widget}
    patch: |
      - {op: add, path: /spec/size, value: SIZE}
"""

SHOP = {
    "charts/shop/Chart.yaml": CHART,
    "charts/shop/values.yaml": "size: 1",
    "charts/shop/templates/a.yaml": widget("size: {{ .Values.size }}"),
}
RELEASE = """apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: shop}
spec:
  chart: {spec: {chart: ./charts/shop, sourceRef: {kind: GitRepository, name: flux-system}}}
  values: {size: 11}
"""
APPLICATION = """apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop}
spec: {source: {path: charts/shop, helm: {valueFiles: [/prod.yaml]}}}
"""
PROD = {"prod.yaml": "note: a\nsize: 11"}
INFLATED = "helmCharts: [{name: shop, valuesInline: {size: 11}}]"


OUTSIDE = "files outside the repository"


def git(*arguments):
    settings = "-c", "user.name=a", "-c", "user.email=a@example.com"
    subprocess.run(["git", *settings, *arguments], check=True, capture_output=True)


def sync(name, path, more="", source="flux-system"):
    """A Flux Kustomization. `more` starts on line 7."""
    return f"""apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {{name: {name}}}
spec:
  path: {path}
  sourceRef: {{kind: GitRepository, name: {source}}}
{more}"""


def render(files, *arguments):
    for name, text in files.items():
        write(name, text)
    return validate("--render", "--ignore-missing-crds", "--jobs=1", *arguments or ["."])


def errors(report):
    return ["{file}:{line} {code}".format(**e) for e in report.findings if e["severity"] == "error"]


def gaps(report):
    found = {gap["what"] for each in report.results for gap in each.get("notChecked", ())}
    return found - {"kinds with no CRD", "the rarer rules of built-in kinds"}


def widgets(report):
    return [each for each in report.results if each.get("name", "").startswith("Widget")]


def script(path, text):
    path.parent.mkdir(exist_ok=True)
    path.unlink(missing_ok=True)
    path.write_text(text)
    path.chmod(0o755)
