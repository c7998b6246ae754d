"""A ClusterVersion CRD without `mode` turns a preflight request into a real upgrade."""

from collections.abc import Iterator

from upgradegate._commands.doctor.observations import Observation, ok, problem
from upgradegate._kube.client.rest import Client, resource_path
from upgradegate._kube.objects import JsonObject

_CRD = "clusterversions.config.openshift.io"
_FIELD = "spec.desiredUpdate.mode"


def check_mode(client: Client) -> Iterator[Observation]:
    path = resource_path("apiextensions.k8s.io", "v1", "customresourcedefinitions", name=_CRD)
    crd = client.find(path)
    if crd is None:
        yield ok(f"there is no ClusterVersion CRD that could prune {_FIELD}")
    elif all(_keeps_mode(version) for version in crd["spec"]["versions"] if version["served"]):
        yield ok(f"the ClusterVersion CRD keeps {_FIELD}")
    else:
        yield problem(
            f"the ClusterVersion CRD would prune {_FIELD}, "
            "so a request with `mode: Preflight` starts a real upgrade",
            "send no `mode` to this cluster until its CRD has the field. To catch such manifests, "
            f"save `kubectl get crd {_CRD} -o yaml` and give it to `upgradegate validate --crd`",
        )


def _keeps_mode(version: JsonObject) -> bool:
    schema = version["schema"]["openAPIV3Schema"]
    for key in _FIELD.split("."):
        if key not in schema.get("properties", {}):
            return bool(schema.get("x-kubernetes-preserve-unknown-fields"))
        schema = schema["properties"][key]
    return True
