"""Objects for `validate --server`, each with the findings that it must get."""

from typing import NamedTuple

import yaml

from tests.commands.validate.running import WIDGET_CRD
from upgradegate._kube.objects import with_value

ADMISSION = "admissionregistration.k8s.io/v1"
RBAC = "rbac.authorization.k8s.io"
PASSES = ()


class Case(NamedTuple):
    new: dict
    findings: tuple = PASSES
    """For each: its severity, words of its message, and text on its line."""
    old: dict | None = None
    gap: str = ""


def error(words, line):
    return (("error", words, line),)


def warning(words, line):
    return (("warning", words, line),)


def make(api_version, kind, name, namespace=None, labels=None, **body):
    metadata = {"name": name, "namespace": namespace, "labels": labels}
    metadata = {key: value for key, value in metadata.items() if value}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **body}


def pod_spec(pod=(), **container):
    return {"containers": [{"name": "main", "image": "shop:1", **container}], **dict(pod)}


def pod(name, namespace=None, spec=(), **container):
    return make("v1", "Pod", name, namespace, spec=pod_spec(spec, **container))


def deployment(name, namespace=None, app="shop", spec=(), **container):
    template = {"metadata": {"labels": {"app": app}}, "spec": pod_spec(**container)}
    spec = {"selector": {"matchLabels": {"app": app}}, "template": template, **dict(spec)}
    return make("apps/v1", "Deployment", name, namespace, spec=spec)


def job(name, labels=None, **container):
    template = {"spec": pod_spec({"restartPolicy": "Never"}, **container)}
    return make("batch/v1", "Job", name, labels=labels, spec={"template": template})


def service(name, port=(), **spec):
    return make("v1", "Service", name, spec={"ports": [{"port": 80, **dict(port)}], **spec})


def claim(name, size, **spec):
    spec |= {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": size}}}
    return make("v1", "PersistentVolumeClaim", name, spec=spec)


def widget(name, **spec):
    return make("example.com/v1", "Widget", name, spec=spec)


def exported(obj):
    return with_value(obj, ("metadata", "resourceVersion"), "7")


def namespace(name, level):
    return make("v1", "Namespace", name, labels={"pod-security.kubernetes.io/enforce": level})


def policy(name, expression, plural="deployments", binding=(), **spec):
    rule = {"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["*"], "resources": [plural]}
    spec["matchConstraints"] = {"resourceRules": [rule]}
    spec["validations"] = [{"expression": expression, "message": f"{name} says no"}]
    binding = {"policyName": name, "validationActions": ["Deny"], **dict(binding)}
    return {
        name: Case(make(ADMISSION, "ValidatingAdmissionPolicy", name, spec=spec)),
        f"{name}-binding": Case(
            make(ADMISSION, "ValidatingAdmissionPolicyBinding", name, spec=binding)
        ),
    }


def gadget_crd(most, scope="Namespaced"):
    text = WIDGET_CRD.replace("idget", "adget").replace("maximum: 10", f"maximum: {most}")
    return yaml.safe_load(text.replace("Namespaced", scope))


def under(folder, cases):
    return {f"{folder}/{name}": case for name, case in cases.items()}


PRIVILEGED = {"securityContext": {"privileged": True}}
NEEDS = {"serviceAccountName": "a", "priorityClassName": "b", "runtimeClassName": "c"}
TOKEN = {"sources": [{"serviceAccountToken": {"path": "token"}}]}
TWICE = [{"name": "A", "value": "1"}, {"name": "A", "value": "2"}]
SOPS = {"data": {".dockerconfigjson": "ENC[AES256_GCM,data:x]"}, "sops": {"mac": "x"}}
BINDING = {"roleRef": {"apiGroup": RBAC, "kind": "ClusterRole", "name": "absent"}}
NODE_PORT = {"nodePort": 30080}
JOB_UID = {"batch.kubernetes.io/controller-uid": "1"}
EXPORTED_JOB = with_value(exported(job("exported")), ("spec", "selector"), {"matchLabels": JOB_UID})
FORCE = {"kustomize.toolkit.fluxcd.io/force": "enabled"}
MUTATOR = {"name": "a.example.com", "admissionReviewVersions": ["v1"], "sideEffects": "None"} | {
    "clientConfig": {"service": {"namespace": "a", "name": "a"}},
    "rules": [
        {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]}
    ],
}
LIMIT = {"name": "limit", "namespace": "default", "parameterNotFoundAction": "Deny"}
WITH_LIMIT = {
    "paramKind": {"apiVersion": "v1", "kind": "ConfigMap"},
    "binding": {"paramRef": LIMIT},
}
AT_MOST = "object.spec.replicas <= int(params.data.most)"

RULES = {
    "good": Case(deployment("good")),
    "rare-rule": Case(
        pod("rare", spec={"dnsPolicy": "None"}), error("must provide `dnsConfig`", "spec:")
    ),
    "port-name": Case(
        deployment("port", ports=[{"containerPort": 80, "name": "much-too-long-a-name"}]),
        error("no more than 15", "much-too-long-a-name"),
    ),
    "wrong-type": Case(deployment("type", spec={"replicas": "2"}), error("int32", "replicas")),
    "unknown-field": Case(deployment("field", imagee="a"), error("unknown field", "imagee")),
    "bad-namespace": Case(pod("lost", "No/where"), error("metadata.namespace", "No/where")),
    "custom": Case(widget("big", size=11), error("less than or equal to 10", "size")),
    "apply-only": Case(
        pod("twice", env=TWICE),
        (*warning("hides previous", "name: A"), *warning("server-side apply", "name: A")),
    ),
    "odd-text": Case(make("v1", "ConfigMap", "odd", data={"a": "\x7f\x85\u2028\U0001f600"})),
}
EMPTY_CLUSTER = {
    "needs": Case(pod("needs", "absent", NEEDS, **PRIVILEGED)),
    "token": Case(pod("token", spec={"volumes": [{"name": "a", "projected": TOKEN}]})),
    "exists": Case(make("v1", "Namespace", "kube-system")),
    "binding": Case(make(f"{RBAC}/v1", "ClusterRoleBinding", "binding", **BINDING)),
    "quota": Case(make("v1", "ResourceQuota", "none", spec={"hard": {"pods": "0"}})),
    "ipv4": Case(service("ipv4", clusterIP="172.20.0.10")),
    "ipv6": Case(service("ipv6", clusterIP="2001:db8::a", ipFamilies=["IPv6"])),
    "dual": Case(service("dual", ipFamilyPolicy="RequireDualStack")),
    "node-port": Case(service("one", NODE_PORT, type="NodePort")),
    "same-node-port": Case(service("two", NODE_PORT, type="NodePort")),
    "low-node-port": Case(
        service("low", {"nodePort": 80}, type="NodePort"), warning("30000", "nodePort")
    ),
    "unserved": Case(
        make("coordination.k8s.io/v1beta1", "LeaseCandidate", "a"), gap="does not serve"
    ),
}
UNKNOWN_VALUES = {
    "variables": Case(
        deployment(
            "${APP}", "${NS}", "${APP}", {"replicas": "${N}"}, ports=[{"containerPort": "${PORT}"}]
        )
    ),
    "sops": Case(make("v1", "Secret", "pull", type="kubernetes.io/dockerconfigjson", **SOPS)),
    "enum": Case(pod("enum", imagePullPolicy="${PULL}"), gap="${VAR} values"),
    "list": Case(
        pod("list", spec={"volumes": "${ALL}"}, volumeMounts=[{"name": "a", "mountPath": "/a"}]),
        gap="${VAR} values",
    ),
    "beside": Case(
        pod("beside", spec={"dnsPolicy": "None"}, image="${IMAGE}"), error("dnsConfig", "spec:")
    ),
    "custom": Case(widget("variable", size="${SIZE}"), gap="${VAR} values"),
}
UPDATES = {
    "selector": Case(
        deployment("selector", app="new"), error("immutable", "selector"), deployment("selector")
    ),
    "job-label": Case(job("label", {"a": "b"}), old=job("label")),
    "job-image": Case(
        job("image", image="shop:2"), error("{...}: field is immutable", "template"), job("image")
    ),
    "job-forced": Case(job("forced", FORCE, image="shop:2"), old=job("forced")),
    "job-export": Case(job("exported", {"a": "b"}), old=EXPORTED_JOB),
    "grown": Case(claim("grown", "2Gi"), old=claim("grown", "1Gi")),
    "shrunk": Case(claim("shrunk", "1Gi"), error("less than", "storage"), claim("shrunk", "2Gi")),
    "bound": Case(claim("bound", "1Gi"), old=exported(claim("bound", "1Gi", volumeName="pv-1"))),
    "pinned": Case(service("pinned", clusterIP="172.20.0.10"), old=service("pinned")),
    "moved": Case(
        service("moved", clusterIP="172.20.0.11"),
        error("172.20.0.11", "172.20.0.11"),
        service("moved", clusterIP="172.20.0.10"),
    ),
    "recreate": Case(
        deployment("recreate", spec={"strategy": {"type": "Recreate"}}),
        warning("server-side apply", "strategy"),
        deployment("recreate"),
    ),
    "mended": Case(pod("mended"), old=pod("mended", image=""), gap="would not store"),
    "ratchet": Case(widget("ratchet", size=11, version="2"), old=widget("ratchet", size=11)),
    "owner": Case(
        widget("owner", owner="b"), error("immutable", "owner"), widget("owner", owner="a")
    ),
}
CLUSTERS = {
    **under(
        "prod",
        {
            "namespace": Case(namespace("shop", "baseline"), old=namespace("shop", "privileged")),
            "pod": Case(pod("root", "shop", **PRIVILEGED), error("PodSecurity", "containers")),
            "workload": Case(
                deployment("root", "shop", **PRIVILEGED), warning("PodSecurity", "containers")
            ),
            "crd": Case(gadget_crd(1)),
            "gadget": Case(widget("a", size=2) | {"kind": "Wadget"}, error("equal to 1", "size")),
            "limit": Case(make("v1", "ConfigMap", "limit", data={"most": "3"})),
            **policy("few", AT_MOST, **WITH_LIMIT),
            "many": Case(
                deployment("many", spec={"replicas": 4}), error("few says no", "replicas")
            ),
            "scaled-down": Case(
                deployment("down", spec={"replicas": 3}),
                old=deployment("down", spec={"replicas": 9}),
            ),
        },
    ),
    **under(
        "dev",
        {
            "namespace": Case(namespace("shop", "privileged")),
            "pod": Case(pod("root", "shop", **PRIVILEGED)),
            "crd": Case(gadget_crd(5), error("immutable", "scope"), gadget_crd(5, "Cluster")),
            "gadget": Case(widget("a", size=2) | {"kind": "Wadget"}),
            "many": Case(deployment("many", spec={"replicas": 4}), gap="another cluster's"),
        },
    ),
    "test/built/many": Case(
        deployment("built", spec={"replicas": 6}),
        warning("few says no", "replicas"),
        gap="--render",
    ),
    **under(
        "test",
        {
            "limit": Case(make("v1", "ConfigMap", "limit", data={"most": "5"})),
            **policy("few", AT_MOST, **WITH_LIMIT),
            "many": Case(deployment("many", spec={"replicas": 4})),
            "more": Case(
                deployment("more", spec={"replicas": 6}), error("few says no", "replicas")
            ),
            **policy("sender", "request.userInfo.username == 'flux'", "secrets"),
            "secret": Case(make("v1", "Secret", "a"), gap="need more than the input"),
            **policy("team", "namespaceObject.metadata.labels.team != ''", "serviceaccounts"),
            "account": Case(make("v1", "ServiceAccount", "a", "absent"), gap="need more than"),
            "mutator": Case(
                make(ADMISSION, "MutatingWebhookConfiguration", "b", webhooks=[MUTATOR])
            ),
            "namespace": Case(namespace("shop", "restricted")),
            "mutated": Case(
                pod("bare", "shop"), warning("PodSecurity", "containers"), gap="mutating"
            ),
        },
    ),
}


def callers(url):
    """Objects that would make a cluster call an address, and writes that would set them off."""
    rule = {key: ["*"] for key in ("apiGroups", "apiVersions", "operations", "resources")}
    hook = {"name": "a.example.com", "admissionReviewVersions": ["v1"], "sideEffects": "None"}
    hooks = [hook | {"clientConfig": {"url": url}, "rules": [rule]}]
    crd = yaml.safe_load(WIDGET_CRD.replace("idget", "ocket"))
    crd["spec"]["versions"].append(crd["spec"]["versions"][0] | {"name": "v2", "storage": False})
    webhook = {"conversionReviewVersions": ["v1"], "clientConfig": {"url": url}}
    crd["spec"]["conversion"] = {"strategy": "Webhook", "webhook": webhook}
    target = {"namespace": "default", "name": "away", "port": int(url.rpartition(":")[2])}
    api = {"group": "apps", "version": "v1", "service": target, "insecureSkipTLSVerify": True}
    api |= {"groupPriorityMinimum": 1, "versionPriority": 1}
    objects = {
        "validating": make(ADMISSION, "ValidatingWebhookConfiguration", "a", webhooks=hooks),
        "mutating": make(ADMISSION, "MutatingWebhookConfiguration", "a", webhooks=hooks),
        "crd": crd,
        "converted": make("example.com/v2", "Wocket", "a", spec={}),
        "service": service("away", type="ExternalName", externalName="localhost"),
        "api": make("apiregistration.k8s.io/v1", "APIService", "v1.apps", spec=api),
    }
    label = "metadata", "labels", "a"
    return {name: Case(with_value(it, label, "b"), old=it) for name, it in objects.items()}


CASES = {
    **under("rules", RULES),
    **under("empty", EMPTY_CLUSTER),
    **under("unknown", UNKNOWN_VALUES),
    **under("updates", UPDATES),
    **under("clusters", CLUSTERS),
}
CASES = {
    name if name.startswith("clusters/") else f"clusters/other/{name}": case
    for name, case in CASES.items()
}
