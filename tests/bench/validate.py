"""`upgradegate validate` as a whole process: throughput, start-up, and growth with its input."""

import compileall
import json
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

import yaml

from tests.bench.rows import Row, median_seconds
from tests.support.crds import widget, widget_crd
from tests.support.paths import CORPUS, ROOT
from upgradegate._kube.files.folders import find_manifests
from upgradegate._kube.files.reading import read_file, read_text
from upgradegate._kube.files.source import Source

GATEWAY = CORPUS / "gateway-api"
EXAMPLES = ROOT / "examples" / "validate"
VALIDATE = [Path(sys.executable).with_name("upgradegate"), "validate"]
VALIDATE_ROUTES = [*VALIDATE, "--crd", GATEWAY / "crds"]
ONE_ROUTE = GATEWAY / "examples" / "standard" / "http-routing" / "foo-httproute.yaml"
ROUTES_IN_A_FILE = 50
ROUTE_CRD = "httproutes.gateway.networking.k8s.io"
LARGEST_CRDS = 69
ONLY_LOAD = """
import pathlib, sys, yaml
for file in pathlib.Path(sys.argv[1]).iterdir():
    list(yaml.load_all(file.read_bytes(), yaml.CSafeLoader))
"""
# A child starts with its parent's peak, so the parent has to be a small process.
PEAK_KIB = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def renamed(value, number):
    """The same with a number on every name, so that no two routes share a parent or a backend."""
    if isinstance(value, list):
        return [renamed(item, number) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: f"{item}-{number}" if key == "name" else renamed(item, number)
        for key, item in value.items()
    }


def write_routes(folder, count):
    """The standard examples' HTTPRoutes, cycled and renamed."""
    files = find_manifests([GATEWAY / "examples" / "standard"])
    examples = [each.data for file in files for each in read_file(file)]
    routes = cycle(each for each in examples if each["kind"] == "HTTPRoute")
    routes = (renamed(route, number) for number, route in enumerate(routes))
    folder.mkdir()
    for number in range(count // ROUTES_IN_A_FILE):
        text = yaml.dump_all(islice(routes, ROUTES_IN_A_FILE), Dumper=yaml.CSafeDumper)
        (folder / f"{number}.yaml").write_text(text)
    return folder


def write_long_list(file, count):
    """A ClusterVersion with a map list, whose keys must all differ."""
    version = read_file(EXAMPLES / "upgrade.yaml")[0].data
    override = {"group": "apps", "kind": "Deployment", "namespace": "a", "unmanaged": True}
    version["spec"]["overrides"] = [override | {"name": f"n{number}"} for number in range(count)]
    file.write_text(json.dumps(version))
    return file


def write_strangers(file, count):
    """CRDs of one group, and as many objects of kinds that none of them defines."""
    documents = []
    for number in range(count):
        crd = widget_crd({"type": "string"})
        crd["metadata"]["name"] = f"widgets{number}.example.com"
        crd["spec"]["names"] = {"kind": f"Widget{number}", "plural": f"widgets{number}"}
        documents += [crd, widget("a") | {"kind": f"Stranger{number}"}]
    file.write_text("\n".join(map(json.dumps, documents)))
    return file


def many_crds():
    """The text of 145 real CRDs, 19 MB. The corpus has 9 MB, so its largest are used again."""
    texts = [Source.from_file(file).text for file in find_manifests([CORPUS])]
    crds = [text for text in texts if "\nkind: CustomResourceDefinition\n" in text]
    routes = [text for text in crds if f"\n  name: {ROUTE_CRD}\n" in text][:1]
    others = islice(cycle(sorted(crds, key=len, reverse=True)[:LARGEST_CRDS]), 144)
    return routes + [
        text.replace("\n  group: ", f"\n  group: copy{number // LARGEST_CRDS}.", 1)
        for number, text in enumerate(others)
    ]


def write_many_crds(folder):
    """Each way to keep them, and the path that holds them so."""
    texts = many_crds()
    (folder / "each").mkdir(parents=True)
    for number, text in enumerate(texts):
        (folder / "each" / f"{number}.yaml").write_text(text)
    yield "a file for each", folder / "each"
    items = [each.data for text in texts for each in read_text(text, "")]
    listing = {"apiVersion": "v1", "items": items, "kind": "List"}
    for way, name, text in (
        ("one bundle", "bundle.yaml", "\n---\n".join(texts)),
        ("a List", "list.yaml", yaml.dump(listing, Dumper=yaml.CSafeDumper)),
        ("a List in JSON", "list.json", json.dumps(listing, indent=2)),
    ):
        (folder / name).write_text(text)
        yield way, folder / name


def peak_mebibytes(command):
    return int(subprocess.check_output([sys.executable, "-c", PEAK_KIB, *command])) / 1024


def beside_loading(work, folder):
    times = median_seconds([*VALIDATE_ROUTES, folder], [sys.executable, "-c", ONLY_LOAD, folder])
    return Row(f"validate {work}, beside loading them", "s", *times)


def measure():
    # As pip does on installing, and has done for the baseline's packages.
    compileall.compile_dir(ROOT / "webhook", quiet=1)
    imports = [sys.executable, "-c", "import yaml, jsonschema, click"]
    for work, file in (("one small file", "upgrade.yaml"), ("one Deployment", "deployment.yaml")):
        times = median_seconds([*VALIDATE, EXAMPLES / file], imports, rounds=15)
        yield Row(f"validate {work}, beside three imports", "s", *times, "at most 2")

    with tempfile.TemporaryDirectory() as scratch:
        for way, crds in write_many_crds(Path(scratch, "crds")):
            times = median_seconds([*VALIDATE, "--crd", crds, ONE_ROUTE], imports, rounds=15)
            work = f"validate one HTTPRoute, given 145 CRDs as {way}, beside three imports"
            yield Row(work, "s", *times)

        usual, tenfold = (write_routes(Path(scratch, str(n)), n) for n in (5_000, 50_000))
        yield beside_loading("5,000 HTTPRoutes with no name in common", usual)

        commands = [*VALIDATE_ROUTES, tenfold], [*VALIDATE_ROUTES, usual]
        work = "validate 50,000 HTTPRoutes, beside 5,000"
        yield Row(work, "s", *median_seconds(*commands, rounds=3), "at most about 10")
        yield Row(f"{work}: largest process", "MiB", *map(peak_mebibytes, commands), "about 1")

        lists = [write_long_list(Path(scratch, f"{n}.json"), n) for n in (20_000, 2_000)]
        updates = [[*VALIDATE, "--old", lists[1], file] for file in lists]
        work = "validate a list of 20,000 items, beside 2,000"
        yield Row(work, "s", *median_seconds(*updates), "at most about 10")

        files = [write_strangers(Path(scratch, f"crds-{n}.json"), n) for n in (5_000, 500)]
        commands = [[*VALIDATE, "--ignore-missing-crds", file] for file in files]
        work = "validate 5,000 CRDs and unknown kinds, beside 500"
        yield Row(work, "s", *median_seconds(*commands, rounds=3), "at most about 10")
