"""Many returns at once, and the memory that large objects take, with the chart's defaults."""

import json
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

from tests.bench.memory import peak_memory
from tests.bench.rows import Row
from tests.gates.situations.model import merged
from tests.server.http.reviews import DENIED, assert_denied, open_connection
from tests.support.control_plane import ControlPlane
from tests.support.gated import creatable, must, our_crd, put, try_create
from tests.support.revisions import ARCHIVED, extension, revision
from tests.support.waiting import eventually
from tests.support.webhook import Webhook, register
from upgradegate._server.admission.review import MAX_VALUES

DEPLOYMENTS, HISTORY = 200, 10
APPS = "/apis/apps/v1/namespaces/default"
CORE = "/api/v1/namespaces/default"
RECORDED = "recorded"
LIMIT = "at most 256"


def measure():
    with tempfile.TemporaryDirectory() as folder, ControlPlane() as plane:
        deployment, replica_sets = _record_a_rollout(plane)
        plane.reset()
        _copy_rollout(plane, deployment, replica_sets)
        with Webhook(folder, workers=2, kubeconfig=_service_account(plane)) as webhook:
            yield from _returns(plane, webhook)
            yield from _large_reviews(webhook)
            yield from _archived_revisions(plane, webhook)


def _service_account(plane):
    """Unlike the administrator, it is subject to API Priority and Fairness."""
    must(plane.request("POST", f"{CORE}/serviceaccounts", {"metadata": {"name": "webhook"}}))
    binding = ("--clusterrole=cluster-admin", "--serviceaccount=default:webhook")
    plane.kubectl("create", "clusterrolebinding", "bench", *binding)
    return plane.kubeconfig_for("default", "webhook")


def _image(version):
    return {
        "spec": {"template": {"spec": {"containers": [{"name": "app", "image": f"app:{version}"}]}}}
    }


def _record_a_rollout(plane):
    """The real controllers finish nine rollouts and begin a tenth. We stand in for the kubelet."""
    must(plane.request("POST", f"{CORE}/serviceaccounts", {"metadata": {"name": "default"}}))
    plane.start_controller_manager("deployment", "replicaset")
    labels = {"app": RECORDED}
    source = {
        "metadata": {"name": RECORDED, "labels": {"upgradegate/gate": "enabled"}},
        "spec": {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}}},
    }
    path = f"{APPS}/deployments/{RECORDED}"

    def has_replicas(count):
        stored = must(plane.request("GET", path))
        status = stored["status"]
        counts = [status.get(key) for key in ("replicas", "updatedReplicas", "availableReplicas")]
        is_observed = status.get("observedGeneration") == stored["metadata"]["generation"]
        return is_observed and counts == [count, 1, 1]

    def finish():
        ready = {
            "status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
        }
        for pod in must(plane.request("GET", f"{CORE}/pods"))["items"]:
            plane.request("PATCH", f"{CORE}/pods/{pod['metadata']['name']}/status", ready)
        return has_replicas(1)

    must(plane.request("POST", f"{APPS}/deployments", merged(source, _image(1))))
    for version in range(2, HISTORY + 1):
        eventually(finish)
        must(plane.request("PATCH", path, _image(version)))
    eventually(lambda: has_replicas(2))
    replica_sets = must(plane.request("GET", f"{APPS}/replicasets"))["items"]
    assert len(replica_sets) == HISTORY
    return must(plane.request("GET", path)), replica_sets


def _copy_rollout(plane, deployment, replica_sets):
    def store(plural, source, name, owner=""):
        text = json.dumps(source).replace(RECORDED, name)
        copy = json.loads(text.replace(deployment["metadata"]["uid"], owner))
        del copy["metadata"]["resourceVersion"]
        stored = must(plane.request("POST", f"{APPS}/{plural}", creatable(copy)))
        if copy["status"].get("replicas"):
            status = {**copy["status"], "observedGeneration": 1}
            path = f"{APPS}/{plural}/{copy['metadata']['name']}/status"
            must(plane.request("PATCH", path, {"status": status}))
        return stored["metadata"]["uid"]

    def copy_all(number):
        owner = store("deployments", deployment, f"app-{number}")
        for replica_set in replica_sets:
            store("replicasets", replica_set, f"app-{number}", owner)

    with ThreadPoolExecutor(12) as pool:
        list(pool.map(copy_all, range(DEPLOYMENTS)))


def _at_once(server, requests):
    """Each request's status, headers, body and seconds. Connections are made beforehand."""
    start = threading.Barrier(len(requests))

    def send(connection, request):
        start.wait()
        started = time.perf_counter()
        connection.request(*request)
        reply = connection.getresponse()
        return reply.status, reply.headers, reply.read(), time.perf_counter() - started

    with ExitStack() as stack, ThreadPoolExecutor(len(requests)) as pool:
        connections = [stack.enter_context(closing(open_connection(server))) for _ in requests]
        return list(pool.map(send, connections, requests))


def _returns(plane, webhook):
    headers = {
        "Authorization": f"Bearer {plane.token}",
        "Content-Type": "application/strategic-merge-patch+json",
    }

    def go_back(query):
        paths = [f"{APPS}/deployments/app-{number}{query}" for number in range(DEPLOYMENTS)]
        body = json.dumps(_image(HISTORY - 1))
        return _at_once(plane, [("PATCH", path, body, headers) for path in paths])

    ungated = go_back("?dryRun=All")
    register(plane, webhook)
    assert plane.request("PATCH", f"{APPS}/deployments/app-0", _image("next")).status == 403
    lists = _replica_set_lists(plane)
    with peak_memory(webhook.process) as peak:
        gated = go_back("")
    admitted = sum(
        status == 200 and "going back" in headers.get("Warning", "")
        for status, headers, *_ in gated
    )
    work = f"{DEPLOYMENTS} Deployments go back at once, among {DEPLOYMENTS * HISTORY} ReplicaSets"
    yield Row(f"{work}: admitted", "writes", admitted, target=f"all {DEPLOYMENTS}")
    slowest = (max(seconds for *_, seconds in side) for side in (gated, ungated))
    yield Row("The slowest of them, beside dry runs with no webhook", "s", *slowest)
    longest = max(line["seconds"] for line in webhook.logs("decision"))
    yield Row("The longest decision", "s", longest, target="under the lookups' 3")
    yield Row("Lists of ReplicaSets that they cost", "lists", _replica_set_lists(plane) - lists)
    yield Row("Peak memory in that burst", "MiB", peak(), target=LIMIT)


def _replica_set_lists(plane):
    lines = plane.request("GET", "/metrics").body.decode().splitlines()
    marks = ("apiserver_request_total{", 'resource="replicasets"', 'verb="LIST"')
    return sum(int(line.split()[-1]) for line in lines if all(mark in line for mark in marks))


def _padding(size):
    """As dense as the densest real CRDs: some 40 bytes for each value."""
    return [{"name": f"field-{n:06}", "description": "d" * 80} for n in range(size // 120)]


def _review_with(padding, parts=("object", "oldObject")):
    request = {part: {"spec": {"padding": padding}} for part in parts}
    review = merged(json.loads(DENIED), {"request": request})
    return "POST", "/validate", json.dumps(review, separators=(",", ":")).encode()


def _large_reviews(webhook):
    costliest = [{f"k{n}": {}} for n in range((MAX_VALUES - 1000) // 2)]
    for work, request, count in [
        ("60 reviews of 0.95 MB objects", _review_with(_padding(950_000)), 60),
        ("8 reviews just under the limit of values", _review_with(costliest, ["object"]), 8),
    ]:
        with peak_memory(webhook.process) as peak:
            replies = _at_once(webhook, [request] * count)
        for _, _, body, _ in replies:
            assert_denied(json.loads(body)["response"])
        yield Row(f"{work} at once: peak memory", "MiB", peak(), target=LIMIT)
        yield Row("The slowest of them", "s", max(seconds for *_, seconds in replies))
    with peak_memory(webhook.process) as peak:
        [(status, *_, seconds)] = _at_once(webhook, [_review_with([{}] * 2_400_000, ["object"])])
    assert status == 413
    yield Row("One 6.9 MiB body of `{}` items: peak memory", "MiB", peak(), target=LIMIT)
    yield Row("Its refusal", "s", seconds)


def _archived_revisions(plane, webhook):
    for plural in ("clusterextensions", "clusterobjectsets"):
        plane.install_crd(our_crd(plural))
    put(plane, extension("demo"))
    for number in range(1, 61):
        archived = merged(revision("ClusterObjectSet", "demo", number), ARCHIVED)
        archived["spec"]["phases"][0]["objects"][0]["object"]["data"] = {"a": "d" * 940_000}
        put(plane, {key: part for key, part in archived.items() if key != "status"})
    with peak_memory(webhook.process) as peak:
        try_create(plane, revision("ClusterObjectSet", "demo", 61, "2.1.0"))
    decision = webhook.logs("decision")[-1]
    assert decision["rule"] == "revision"
    work = "One request among 60 archived 0.94 MB revisions: peak memory"
    yield Row(work, "MiB", peak(), target=LIMIT)
    yield Row(f"Its decision: {decision['outcome']}", "s", decision["seconds"], target="allowed")
