"""Putting objects on a real apiserver, and trying writes on it."""

import json
from contextlib import contextmanager

from tests.gates.situations.model import OVERRIDE, UID, merged, without
from tests.support.paths import ROOT
from tests.support.revisions import extension, owned_by
from tests.support.waiting import eventually
from tests.support.webhook import Webhook, register
from upgradegate._kube.files.reading import read_file

OUR_CRDS = ROOT / "schemas" / "crds"


def read_crd(path):
    return read_file(path)[0].data


def our_crd(plural):
    [path] = OUR_CRDS.glob(f"{plural}.*.yaml")
    return read_crd(path)


def cluster_version_crd(corpus, feature_set):
    manifests = corpus / "openshift-api/config/v1/zz_generated.crd-manifests"
    [path] = manifests.glob(f"*_clusterversions-{feature_set}.crd.yaml")
    return read_crd(path)


@contextmanager
def registered(plane, folder, *helm_arguments, include=()):
    """The webhook, reading from `plane` and registered there, with timeouts for a busy machine."""
    config = {"lookupTimeoutSeconds": 25, "include": [str(path) for path in include]}
    with Webhook(folder, config=config, kubeconfig=plane.kubeconfig) as webhook:
        register(plane, webhook, "--set=webhook.timeoutSeconds=30", *helm_arguments)
        yield webhook


@contextmanager
def installed(plane, *crds):
    for crd in crds:
        plane.install_crd(crd)
    try:
        yield
    finally:
        for crd in crds:
            plane.remove_crd(crd["metadata"]["name"])
        _forget_claims(plane)


def _forget_claims(plane):
    """A deleted object's claim would hold up the next test's object of that name."""
    must(plane.request("DELETE", "/apis/coordination.k8s.io/v1/namespaces/default/leases"))


def collection_of(source):
    namespace = source["metadata"].get("namespace")
    scope = f"namespaces/{namespace}/" if namespace else ""
    root = "apis" if "/" in source["apiVersion"] else "api"
    return f"/{root}/{source['apiVersion']}/{scope}{source['kind'].lower()}s"


def path_of(source):
    return f"{collection_of(source)}/{source['metadata']['name']}"


def creatable(source):
    metadata = without(source["metadata"], "uid", "generation", "creationTimestamp")
    return {**without(source, "status"), "metadata": metadata}


def must(reply):
    assert reply.ok, reply.message
    return reply.body


def write_status(plane, source):
    return must(plane.request("PATCH", f"{path_of(source)}/status", {"status": source["status"]}))


def put(plane, source):
    """Create an object and write its status. A revision may need an override to get in."""
    annotations = source["metadata"].get("annotations", {})
    version = annotations.get("olm.operatorframework.io/bundle-version")
    new = merged(source, {"metadata": {"annotations": {OVERRIDE: version}}}) if version else source
    created = must(plane.request("POST", collection_of(source), creatable(new)))
    return write_status(plane, source) if "status" in source else created


def put_extension(plane, name):
    """The patch that makes a revision belong to it, as operator-controller's own do."""
    return owned_by(name, put(plane, extension(name))["metadata"]["uid"])


@contextmanager
def stored(plane, owner, *related):
    """`owner`, if any, and objects whose owner references point to it."""
    try:
        uid = put(plane, owner)["metadata"]["uid"] if owner else UID
        for source in related:
            put(plane, json.loads(json.dumps(source).replace(UID, uid)))
        yield
    finally:
        for source in filter(None, (owner, *related)):
            plane.request("DELETE", path_of(source), {"propagationPolicy": "Background"})
            eventually(lambda source=source: plane.request("GET", path_of(source)).status == 404)
        _forget_claims(plane)


def patch(plane, source, change):
    return plane.request("PATCH", path_of(source), change)


def try_patch(plane, source, change):
    return plane.request("PATCH", f"{path_of(source)}?dryRun=All", change)


def try_create(plane, source):
    return plane.request("POST", f"{collection_of(source)}?dryRun=All", creatable(source))
