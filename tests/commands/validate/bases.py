"""Built-in objects that a server refuses, each with the kustomization that makes it valid."""

import json

from upgradegate._kube.objects import with_value

_POD = ("spec", "template", "spec")
_LABELS = {"app": "web"}
_CONTAINER = {"name": "web", "image": "web"}
_DEPLOYMENT = {
    "apiVersion": "apps/v1",
    "kind": "Deployment",
    "metadata": {"name": "web"},
    "spec": {
        "selector": {"matchLabels": _LABELS},
        "template": {"metadata": {"labels": _LABELS}, "spec": {"containers": [_CONTAINER]}},
    },
}


def _object(api_version, kind, **fields):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": "web"}, **fields}


def _deployment(**container):
    return with_value(_DEPLOYMENT, (*_POD, "containers"), [{"name": "web"} | container])


def _merged(base, path, value):
    patch = with_value({key: base[key] for key in ("apiVersion", "kind", "metadata")}, path, value)
    return base, {"patches": [{"patch": json.dumps(patch)}]}


def _operation(base, path, value, op="add"):
    patch = json.dumps([{"op": op, "path": path, "value": value}])
    return base, {"patches": [{"patch": patch, "target": {"kind": base["kind"]}}]}


_UNLABELLED = with_value(_DEPLOYMENT, ("spec", "template", "metadata"), None)
_UNSELECTED = with_value(_UNLABELLED, ("spec", "selector"), None)
_MOUNTING = _deployment(image="web", volumeMounts=[{"name": "data", "mountPath": "/data"}])
_PROBED = _deployment(image="web", readinessProbe={"periodSeconds": 5})
_LIMITED = _deployment(image="web", resources={"requests": {"cpu": 2}, "limits": {"cpu": 1}})
_JOB = _object("batch/v1", "Job", spec={"template": {"spec": {"containers": [_CONTAINER]}}})
_NODE_PORT = _object("v1", "Service", spec={"ports": [{"port": 80, "nodePort": 30080}]})
_ROLE = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "view"}
_ACCOUNT = {"kind": "ServiceAccount", "name": "default"}
_BINDING = _object(
    "rbac.authorization.k8s.io/v1", "ClusterRoleBinding", roleRef=_ROLE, subjects=[_ACCOUNT]
)
_TARGET = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}
_SCALER = _object(
    "autoscaling/v2",
    "HorizontalPodAutoscaler",
    spec={"scaleTargetRef": _TARGET, "minReplicas": 3, "maxReplicas": 2},
)
_CLAIM = _object("v1", "PersistentVolumeClaim", spec={"accessModes": ["ReadWriteOnce"]})
_BACKEND = {"service": {"name": "web", "port": {"number": 80}}}
_CONTAINERS = (*_POD, "containers")

COMPLETED = {
    "common labels": (_UNSELECTED, {"commonLabels": _LABELS}),
    "template labels": (_UNLABELLED, {"labels": [{"pairs": _LABELS, "includeTemplates": True}]}),
    "label transformer": (
        _UNSELECTED,
        {
            "transformers": [
                json.dumps(
                    _object(
                        "builtin",
                        "LabelTransformer",
                        labels=_LABELS,
                        fieldSpecs=[
                            {"path": path, "create": True}
                            for path in (
                                "spec/selector/matchLabels",
                                "spec/template/metadata/labels",
                            )
                        ],
                    )
                )
            ]
        },
    ),
    "patch transformer": (
        _JOB,
        {
            "transformers": [
                json.dumps(
                    _object(
                        "builtin",
                        "PatchTransformer",
                        **_merged(_JOB, (*_POD, "restartPolicy"), "Never")[1]["patches"][0],
                    )
                )
            ]
        },
    ),
    "image": _merged(_deployment(), _CONTAINERS, [_CONTAINER]),
    "containers": _merged(with_value(_DEPLOYMENT, _POD, None), _CONTAINERS, [_CONTAINER]),
    "volume": _merged(_MOUNTING, (*_POD, "volumes"), [{"name": "data", "emptyDir": {}}]),
    "probe": _operation(
        _PROBED, "/spec/template/spec/containers/0/readinessProbe/tcpSocket", {"port": 1}
    ),
    "limit": _operation(_LIMITED, "/spec/template/spec/containers/0/resources/limits/cpu", 4),
    "removal": _operation(
        _PROBED, "/spec/template/spec/containers/0/readinessProbe", None, "remove"
    ),
    "deletion": _merged(_JOB, ("$patch",), "delete"),
    "restart policy": _merged(_JOB, (*_POD, "restartPolicy"), "Never"),
    "service type": _merged(_NODE_PORT, ("spec", "type"), "NodePort"),
    "external name": _merged(
        _object("v1", "Service"), ("spec",), {"type": "ExternalName", "externalName": "a.example"}
    ),
    "subject's namespace": (_BINDING, {"namespace": "shop"}),
    "fewer replicas": _merged(_SCALER, ("spec", "minReplicas"), 1),
    "storage": _merged(_CLAIM, ("spec", "resources"), {"requests": {"storage": "1Gi"}}),
    "backend": _merged(
        _object("networking.k8s.io/v1", "Ingress"), ("spec", "defaultBackend"), _BACKEND
    ),
    "keys": (
        _object("v1", "Secret", type="kubernetes.io/tls"),
        {
            "secretGenerator": [
                {
                    "name": "web",
                    "behavior": "merge",
                    "type": "kubernetes.io/tls",
                    "literals": ["tls.crt=a", "tls.key=b"],
                }
            ]
        },
    ),
    "string data": _merged(
        _object("v1", "Secret", type="kubernetes.io/tls"),
        ("stringData",),
        {"tls.crt": "a", "tls.key": "b"},
    ),
}
# The kustomization changes something else.
STILL_WRONG = {
    "selector": (
        with_value(_DEPLOYMENT, ("spec", "selector", "matchLabels"), {"app": "other"}),
        {"commonLabels": {"team": "a"}},
    ),
    "volume": _merged(_MOUNTING, ("spec", "replicas"), 2),
    "probe": _merged(_PROBED, _CONTAINERS, [_CONTAINER]),
    "restart policy": _merged(_JOB, _CONTAINERS, [_CONTAINER]),
    "limit": _merged(_LIMITED, _CONTAINERS, [_CONTAINER]),
}


def files(base, settings):
    return {
        "base/kustomization.yaml": "resources: [a.json]",
        "base/a.json": json.dumps(base),
        "prod/kustomization.yaml": json.dumps({"resources": ["../base"]} | settings),
    }
