"""Writes the table of built-in kinds from Kubernetes' OpenAPI documents.

    python -m tools.built_in_table FOLDER

FOLDER holds `1.30.json` and so on: each release's `api/openapi-spec/swagger.json`, which
kubernetes-client/python keeps as `kubernetes/swagger.json.unprocessed` at that release's last tag.
The newest release may be left out if the installed `kubernetes` package was generated from it.
A new release goes into `KubeVersion` first.
"""

import json
import sys
from collections import defaultdict
from itertools import groupby
from pathlib import Path

from tests.schema.built_in import client_models
from tests.support.paths import ROOT
from upgradegate._kube.releases import KubeVersion

TABLE = ROOT / "webhook" / "upgradegate" / "_built_in" / "table.json"
# Types with a decoder of their own, or one that is written out in `_kube/go`.
LEAVES = {
    "meta.v1.FieldsV1": "any",
    "meta.v1.MicroTime": "MicroTime",
    "meta.v1.ObjectMeta": "ObjectMeta",
    "meta.v1.Time": "Time",
    "api.resource.Quantity": "Quantity",
    "pkg.runtime.RawExtension": "any",
    "util.intstr.IntOrString": "IntOrString",
    # `lint` reads CRDs.
    "apiextensions.v1.CustomResourceDefinitionSpec": "any",
    "apiextensions.v1.CustomResourceDefinitionStatus": "any",
}
SCALARS = {
    ("boolean", None): "bool",
    ("integer", "int32"): "int32",
    ("integer", "int64"): "int64",
    ("number", "double"): "float64",
    ("string", "byte"): "bytes",
    ("string", None): "string",
}


def short_name(reference):
    """`io.k8s.api.core.v1.Pod` is `core.v1.Pod`."""
    return ".".join(reference.split(".")[-3:])


def type_text(schema):
    if "$ref" in schema:
        name = short_name(schema["$ref"])
        return LEAVES.get(name, name)
    if schema["type"] == "array":
        return "[]" + type_text(schema["items"])
    if schema["type"] == "object":
        return "{}" + type_text(schema["additionalProperties"])
    return SCALARS[schema["type"], schema.get("format")]


def read_document(document):
    """The kinds that can be listed or created, and the fields of every struct."""
    roots, structs = {}, {}
    for name, schema in document["definitions"].items():
        fields = schema.get("properties", {})
        structs[short_name(name)] = {field: type_text(each) for field, each in fields.items()}
        for kind in schema.get("x-kubernetes-group-version-kind", ()):
            roots[kind_text(kind)] = short_name(name)
    kinds = {}
    # Without a path that has `{namespace}`, a kind is cluster-scoped. Sorted, that path comes last.
    for path in sorted(document["paths"], key=lambda path: "{namespace}" in path):
        for operation in map(document["paths"][path].get, ("get", "post")):
            kind = operation and operation.get("x-kubernetes-group-version-kind")
            if kind and "{name}" not in path and "/watch/" not in path:
                scope = "Namespaced" if "{namespace}" in path else "Cluster"
                plural = path.rpartition("/")[2]
                kinds[kind_text(kind)] = f"{scope} {plural} {roots[kind_text(kind)]}"
    return kinds, structs


def kind_text(kind):
    return "{group}/{version} {kind}".format(**kind).removeprefix("/")


def reachable(kinds, structs):
    found, waiting = {}, [row.split()[-1] for row in kinds.values()]
    while waiting:
        name = waiting.pop().lstrip("[]{}")
        if "." in name and name not in found:
            found[name] = structs[name]
            waiting += structs[name].values()
    return found


def spans(by_release):
    """`{30: a, 31: a, 32: b}` is `{"30-31": a, "32-32": b}`."""
    runs = groupby(map(int, KubeVersion), by_release.get)
    found = ((list(releases), value) for value, releases in runs if value)
    return {f"{releases[0]}-{releases[-1]}": value for releases, value in found}


def merge(releases):
    """One table for all. A field that is the same wherever its struct exists names no release."""
    kinds, present = defaultdict(dict), defaultdict(set)
    fields = defaultdict(lambda: defaultdict(dict))
    for release, (its_kinds, structs) in releases.items():
        for kind, row in its_kinds.items():
            kinds[kind][release] = row
        for name, struct in reachable(its_kinds, structs).items():
            present[name].add(release)
            for field, text in struct.items():
                fields[name][field][release] = text

    def entry(name, by_release):
        texts = set(by_release.values())
        is_constant = len(texts) == 1 and by_release.keys() == present[name]
        return texts.pop() if is_constant else spans(by_release)

    return {
        "kinds": {kind: spans(by_release) for kind, by_release in kinds.items()},
        "structs": {
            name: {field: entry(name, by_release) for field, by_release in fields[name].items()}
            for name in present
        },
    }


def as_lines(table):
    """JSON with one line for each kind and struct, so that a new release makes a readable diff."""

    def section(rows):
        compact = {"sort_keys": True, "separators": (",", ":")}
        return ",\n".join(f'"{name}":{json.dumps(rows[name], **compact)}' for name in sorted(rows))

    return "{" + ",".join(f'"{key}":{{\n{section(rows)}\n}}' for key, rows in table.items()) + "}\n"


def main(folder):
    releases = {}
    for release in KubeVersion:
        file = folder / f"{release}.json"
        if release == max(KubeVersion) and not file.exists():
            releases[int(release)] = client_models.read(release, releases[release - 1][1])
        else:
            releases[int(release)] = read_document(json.loads(file.read_bytes()))
    TABLE.write_text(as_lines(merge(releases)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
