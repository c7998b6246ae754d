"""Adds the next Kubernetes release, from its OpenAPI v2 document: a path or a URL.

    make kube-release SWAGGER=api/openapi-spec/swagger.json

A document that names the newest release in `info.version` replaces that release's types. If
KUBEBUILDER_ASSETS holds a server of the release, it is asked which required fields and enums it
enforces. Otherwise the release keeps those of the one before, less what its document eases.
A server's `/openapi/v2` also works, but lacks the APIs that are switched off there.
"""

import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from itertools import groupby
from pathlib import Path
from urllib.request import urlopen

from tools import kube_enforced
from upgradegate._kube.files.source import is_url
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.built_in_groups import GROUPS

PACKAGE = Path(__file__).parents[1] / "webhook" / "upgradegate"
TABLE = PACKAGE / "_schema" / "built_in" / "table.json"
ENFORCED = TABLE.with_name("enforced.json")
LEFT_TO_DO = """
Left to you:
- Check the kinds above. A running server leaves out the alpha and beta APIs that are off.
- Give each change of behaviour a feature and a row in _kube/releases.py, and an input in
  tests/schema/boundaries.py. Until then, the release behaves as the one before.
- Give a new kind its rule for names in _schema/built_in/write.py, or list it there as untried.
- Bring the defaults in pod_fields.py and _schema/built_in/changes.py up to date.
- Run tests/schema/built_in on a server of the release, which tries each rule in schemas/built-in.
- State the new range, and how it was checked, in README.md and the docs."""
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


def field_text(schema):
    """A field's type, and for a list that server-side apply merges, its keys."""
    merged = "map" if "merge" in schema.get("x-kubernetes-patch-strategy", "") else "atomic"
    if "items" not in schema or schema.get("x-kubernetes-list-type", merged) == "atomic":
        return type_text(schema)
    keys = schema.get("x-kubernetes-list-map-keys")
    keys = keys or schema.get("x-kubernetes-patch-merge-key", "").split()
    return " ".join([type_text(schema), "by", *keys])


def definitions_in(document):
    return {short_name(name): schema for name, schema in document["definitions"].items()}


def read_document(document):
    """Return the kinds that can be listed or created, and the fields of the structs they reach."""
    definitions = definitions_in(document)
    # A running server also describes its custom resources, under other names.
    roots = {
        kind_text(kind): short_name(name)
        for name, schema in document["definitions"].items()
        if re.match(r"io\.k8s\.(api|apiextensions-apiserver|apimachinery|kube-aggregator)\.", name)
        for kind in schema.get("x-kubernetes-group-version-kind", ())
    }

    def fields_of(name):
        properties = definitions[name].get("properties", {})
        return {field: field_text(each) for field, each in properties.items()}

    kinds = {}
    # Without a path that has `{namespace}`, a kind is cluster-scoped. Sorted, that path comes last.
    for path in sorted(document["paths"], key=lambda path: "{namespace}" in path):
        for operation in map(document["paths"][path].get, ("get", "post")):
            kind = operation and operation.get("x-kubernetes-group-version-kind")
            is_collection = "{name}" not in path and "/watch/" not in path
            if kind and is_collection and kind_text(kind) in roots:
                scope = "Namespaced" if "{namespace}" in path else "Cluster"
                plural = path.rpartition("/")[2]
                kinds[kind_text(kind)] = f"{scope} {plural} {roots[kind_text(kind)]}"
    return kinds, reachable(kinds, fields_of)


def read_table(table, release):
    """Return the same for a release that the table already has."""
    kinds = present(table["kinds"], release)
    return kinds, reachable(kinds, lambda name: present(table["structs"][name], release))


def present(entries, release):
    def in_release(entry):
        if isinstance(entry, str):
            return entry
        bounds = ((*span.split("-"), text) for span, text in entry.items())
        return next((text for a, b, text in bounds if int(a) <= release <= int(b or release)), None)

    return {name: text for name, entry in entries.items() if (text := in_release(entry))}


def read_enforced():
    """Return the rules of each struct, by release."""
    structs = json.loads(ENFORCED.read_bytes())["structs"]
    return {
        int(release): {name: present(rules, release) for name, rules in structs.items()}
        for release in KubeVersion
    }


def enforced_lines(releases):
    rules = defaultdict(lambda: defaultdict(dict))
    for release, structs in releases.items():
        for name, struct in structs.items():
            for key, rule in struct.items():
                rules[name][key][release] = rule
    structs = {
        name: {key: spans(by_release, releases) for key, by_release in struct.items()}
        for name, struct in rules.items()
    }
    return as_lines({"structs": structs})


def ask_server(release):
    """Return what a server of the release enforces, or None if there is none at hand."""
    server = Path(os.environ.get("KUBEBUILDER_ASSETS", ""), "kube-apiserver")
    version = server.exists() and subprocess.check_output([server, "--version"], text=True)
    if not version or f"v1.{release}." not in version:
        return None
    from tests.support.control_plane import ControlPlane

    flags = ["--disable-admission-plugins=ServiceAccount,Priority,RuntimeClass"]
    with ControlPlane(apiserver_flags=flags) as plane:
        served = plane.request("GET", "/openapi/v2").body
        return kube_enforced.ask(plane, *read_document(served), definitions_in(served))


def kind_text(kind):
    return "{group}/{version} {kind}".format(**kind).removeprefix("/")


def reachable(kinds, fields_of):
    found, waiting = {}, [row.split()[-1] for row in kinds.values()]
    while waiting:
        name = waiting.pop().lstrip("[]{}").partition(" ")[0]
        if "." in name and name not in found:
            found[name] = fields_of(name)
            waiting += found[name].values()
    return found


def spans(by_release, releases):
    """`{30: a, 31: a, 32: b}` is `{"30-31": a, "32-": b}`, if 32 is the newest release."""
    runs = ((list(run), value) for value, run in groupby(sorted(releases), by_release.get) if value)
    return {f"{run[0]}-{'' if run[-1] == max(releases) else run[-1]}": value for run, value in runs}


def merge(releases):
    """One table for all. A field that is the same wherever its struct exists names no release."""
    kinds, present = defaultdict(dict), defaultdict(set)
    fields = defaultdict(lambda: defaultdict(dict))
    for release, (its_kinds, structs) in releases.items():
        for kind, row in its_kinds.items():
            kinds[kind][release] = row
        for name, struct in structs.items():
            present[name].add(release)
            for field, text in struct.items():
                fields[name][field][release] = text

    def entry(name, by_release):
        texts = set(by_release.values())
        is_constant = len(texts) == 1 and by_release.keys() == present[name]
        return texts.pop() if is_constant else spans(by_release, releases)

    return {
        "kinds": {kind: spans(by_release, releases) for kind, by_release in kinds.items()},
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


def release_of(document):
    """Return the minor version. In Kubernetes' repository, the document names none."""
    newest = int(max(KubeVersion))
    named = re.match(r"v?1\.(\d+)", document.get("info", {}).get("version", ""))
    release = int(named[1]) if named else newest + 1
    if release not in (newest, newest + 1):
        raise ValueError(f"it describes 1.{release}, and the next release is 1.{newest + 1}")
    return release


def with_lines_after(path, last_line, lines):
    before, found, after = path.read_text().partition(f"{last_line}\n")
    if not found:
        raise ValueError(f"{path} has no line {last_line!r}")
    return before + found + "".join(f"    {line}\n" for line in lines) + after


def add_release(document):
    """Extend the table and the lists, and return what changed. A failure writes nothing."""
    table, newest = json.loads(TABLE.read_bytes()), max(KubeVersion)
    releases = {int(each): read_table(table, each) for each in KubeVersion}
    release, (kinds, structs) = release_of(document), read_document(document)
    if "v1 Pod" not in kinds:
        raise ValueError("it has no Pod, so it does not describe all of Kubernetes")
    asked = ask_server(release)
    if (kinds, structs) == releases[newest] and not asked:
        raise ValueError(f"the table already has these types, as {newest}")
    releases[release] = kinds, structs
    groups = {kind.rpartition("/")[0] for kind in kinds} - GROUPS
    members = [f"V1_{release} = {release}"] if release > newest else []
    enforced = read_enforced()
    carried = kube_enforced.carry_over(enforced[release - 1], definitions_in(document))
    enforced[release] = asked or carried
    texts = {TABLE: as_lines(merge(releases)), ENFORCED: enforced_lines(enforced)}
    for path, last_line, lines in (
        (PACKAGE / "_kube" / "releases.py", f"    {newest.name} = {newest.value}", members),
        (
            TABLE.parent.with_name("built_in_groups.py"),
            "GROUPS: Final = {",
            [f'"{g}",' for g in sorted(groups)],
        ),
    ):
        texts[path] = with_lines_after(path, last_line, lines)
    for path, text in texts.items():
        path.write_text(text)
    before = releases[release - 1][0].keys()
    return [
        f"Kubernetes 1.{release} has {len(kinds)} kinds.",
        "Its server was asked what it enforces." if asked else "No server of it could be asked.",
        *(f"  added: {kind}" for kind in sorted(kinds.keys() - before)),
        *(f"  removed: {kind}" for kind in sorted(before - kinds.keys())),
    ]


def main(source):
    try:
        with urlopen(source, timeout=60) if is_url(source) else Path(source).open("rb") as stream:
            print(*add_release(json.load(stream)), LEFT_TO_DO, sep="\n")
    except (OSError, ValueError) as error:
        sys.exit(f"{source}: {error}")
    except KeyError as error:
        sys.exit(f"{source}: not Kubernetes' OpenAPI v2 as this tool knows it: no {error}")


if __name__ == "__main__":
    main(*sys.argv[1:])
