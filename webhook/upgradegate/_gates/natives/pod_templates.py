"""One spelling of a pod template, whether a person, a Go client or the apiserver wrote it.

The tables say what Kubernetes 1.34's Go types make of each field. A field is named alone, or after
the field that holds it, as in `csi.readOnly`. The tests compare them with a real kube-apiserver.
"""

from collections.abc import Container
from decimal import ROUND_UP
from typing import Any

from upgradegate._kube.cel import EvaluationError
from upgradegate._kube.cel.library.quantity import EXACT, parse_quantity
from upgradegate._kube.objects import JsonObject

# The names of the fields that lead to a value, without list positions.
_Path = tuple[str, ...]

_OTHER_CONTAINERS = ("initContainers", "ephemeralContainers")
_DEEPEST_FIELD = 10
# Go keeps nine decimal places of a quantity, and the apiserver three of a resource's.
_PLACES, _RESOURCE_PLACES = 9, 3


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Pointers, for which false, 0 or '' is not the same as nothing.
_POINTERS = _names("""
    activeDeadlineSeconds allowPrivilegeEscalation apiGroup automountServiceAccountToken cachingMode
    defaultMode enableServiceLinks expirationSeconds fsGroup fsGroupChangePolicy gmsaCredentialSpec
    gmsaCredentialSpecName hostProcess hostUsers hostnameOverride initiatorName localhostProfile
    maxExpirationSeconds minDomains mode mountPropagation nodeAffinityPolicy nodeTaintsPolicy
    optional preemptionPolicy priority privileged procMount readOnlyRootFilesystem recursiveReadOnly
    resourceClaimName resourceClaimTemplateName runAsGroup runAsNonRoot runAsUser runAsUserName
    runtimeClassName seLinuxChangePolicy setHostnameAsFQDN shareProcessNamespace
    stopSignal storageClassName supplementalGroupsPolicy terminationGracePeriodSeconds
    tolerationSeconds volumeAttributesClassName volumeMode
    azureDisk.fsType azureDisk.kind clusterTrustBundle.name clusterTrustBundle.signerName
    containers.restartPolicy csi.fsType csi.readOnly dataSourceRef.namespace fc.lun options.value
""")

# Their keys are the user's, and a key with an empty value counts.
_TEXT_MAPS = _names(
    "annotations labels matchLabels nodeSelector volumeAttributes flexVolume.options"
)
_RESOURCE_MAPS = _names("limits requests overhead")
_QUANTITIES = _names("divisor sizeLimit")

# Maps, and structs held by value. Any other `{}` is a pointer, and means something.
_OMITTED_WHEN_EMPTY = (
    _TEXT_MAPS
    | _RESOURCE_MAPS
    | _names("""
    metadata spec podAffinityTerm preference containers.resources volumeClaimTemplate.spec.resources
""")
)

_PROBE = {"timeoutSeconds": 1, "periodSeconds": 10, "successThreshold": 1, "failureThreshold": 3}
_FILES = {"defaultMode": 0o644}

# By the field that holds them. Pull policies and a volume's source depend on other fields.
DEFAULTS: dict[str, dict[str, Any]] = {
    "spec": {
        "dnsPolicy": "ClusterFirst",
        "restartPolicy": "Always",
        "schedulerName": "default-scheduler",
        "securityContext": {},
        "terminationGracePeriodSeconds": 30,
        "volumeMode": "Filesystem",
    },
    "containers": {
        "terminationMessagePath": "/dev/termination-log",
        "terminationMessagePolicy": "File",
    },
    "ports": {"protocol": "TCP"},
    "livenessProbe": _PROBE,
    "readinessProbe": _PROBE,
    "startupProbe": _PROBE,
    "httpGet": {"path": "/", "scheme": "HTTP"},
    "fieldRef": {"apiVersion": "v1"},
    "fileKeyRef": {"optional": False},
    "resourceFieldRef": {"divisor": "0"},
    "volumes": {"emptyDir": {}},
    "configMap": _FILES,
    "downwardAPI": _FILES,
    "projected": _FILES,
    "secret": _FILES,
    "serviceAccountToken": {"expirationSeconds": 3600},
    "azureDisk": {"cachingMode": "ReadWrite", "fsType": "ext4", "kind": "Shared"},
    "iscsi": {"iscsiInterface": "default"},
    "rbd": {"pool": "rbd", "user": "admin", "keyring": "/etc/ceph/keyring"},
    "scaleIO": {"storageMode": "ThinProvisioned", "fsType": "xfs"},
}

_DISK = "fsType readOnly"
_SOURCES = {
    "awsElasticBlockStore": f"{_DISK} volumeID partition",
    "azureDisk": f"{_DISK} diskName diskURI cachingMode kind",
    "azureFile": "secretName shareName readOnly",
    "cephfs": "monitors path user secretFile secretRef readOnly",
    "cinder": f"{_DISK} volumeID secretRef",
    "configMap": "name items defaultMode optional",
    "csi": f"{_DISK} driver volumeAttributes nodePublishSecretRef",
    "downwardAPI": "items defaultMode",
    "emptyDir": "medium sizeLimit",
    "ephemeral": "volumeClaimTemplate",
    "fc": f"{_DISK} targetWWNs lun wwids",
    "flexVolume": f"{_DISK} driver secretRef options",
    "flocker": "datasetName datasetUUID",
    "gcePersistentDisk": f"{_DISK} pdName partition",
    "gitRepo": "repository revision directory",
    "glusterfs": "endpoints path readOnly",
    "hostPath": "path type",
    "image": "reference pullPolicy",
    "iscsi": f"{_DISK} targetPortal iqn lun iscsiInterface portals chapAuthDiscovery "
    "chapAuthSession secretRef initiatorName",
    "nfs": "server path readOnly",
    "persistentVolumeClaim": "claimName readOnly",
    "photonPersistentDisk": "pdID fsType",
    "portworxVolume": f"{_DISK} volumeID",
    "projected": "sources defaultMode",
    "quobyte": "registry volume readOnly user group tenant",
    "rbd": f"{_DISK} monitors image pool user keyring secretRef",
    "scaleIO": f"{_DISK} gateway system secretRef sslEnabled protectionDomain storagePool "
    "storageMode volumeName",
    "secret": "secretName items defaultMode optional",
    "storageos": f"{_DISK} volumeName volumeNamespace secretRef",
    "vsphereVolume": "volumePath fsType storagePolicyName storagePolicyID",
}
_PROJECTIONS = {
    "clusterTrustBundle": "name signerName labelSelector optional path",
    "configMap": "name items optional",
    "downwardAPI": "items",
    "podCertificate": "signerName keyType maxExpirationSeconds credentialBundlePath keyPath "
    "certificateChainPath",
    "secret": "name items optional",
    "serviceAccountToken": "audience expirationSeconds path",
}
_PARTS = {
    "configMap.items": "key path mode",
    "secret.items": "key path mode",
    "downwardAPI.items": "path fieldRef resourceFieldRef mode",
    "fieldRef": "apiVersion fieldPath",
    "resourceFieldRef": "containerName resource divisor",
    "secretRef": "name",
    "nodePublishSecretRef": "name",
    "volumeClaimTemplate": "metadata spec",
    "metadata": "name generateName namespace labels annotations finalizers ownerReferences",
    "spec": "accessModes selector resources volumeName storageClassName volumeMode dataSource "
    "dataSourceRef volumeAttributesClassName",
    "resources": "limits requests",
    "dataSource": "apiGroup kind name",
    "dataSourceRef": "apiGroup kind name namespace",
    "selector": "matchLabels matchExpressions",
    "labelSelector": "matchLabels matchExpressions",
    "matchExpressions": "key operator values",
}

# Argo Rollouts' CRD leaves `volumes` unpruned, so a misspelt field there lasts until Go drops it.
# Its controller is built on 1.34, and drops newer fields too: listing one would deny its restoring.
_VOLUME_FIELDS = {
    "volumes": frozenset({"name", *_SOURCES}),
    "sources": frozenset(_PROJECTIONS),
    **{f"volumes.{name}": _names(fields) for name, fields in _SOURCES.items()},
    **{f"sources.{name}": _names(fields) for name, fields in _PROJECTIONS.items()},
    **{name: _names(fields) for name, fields in _PARTS.items()},
}


def canonical(template: JsonObject) -> JsonObject:
    """Return the template without what Go omits or the apiserver adds, with decimal quantities."""
    return _struct(template, ())


def _struct(written: JsonObject, path: _Path) -> JsonObject:
    holder = _key_in(_VOLUME_FIELDS, path) if "volumes" in path else None
    fields = {}
    for name, raw in written.items():
        if raw is None or (holder and name not in _VOLUME_FIELDS[holder]):
            continue
        inner = (*path, "containers" if name in _OTHER_CONTAINERS else name)
        value = [_value(item, inner) for item in raw] if type(raw) is list else _value(raw, inner)
        if value or _counts_when_empty(value, inner):
            fields[name] = value
    if path == ("spec",) and (account := fields.pop("serviceAccount", None)):
        fields.setdefault("serviceAccountName", account)
    defaults = _defaults(fields, path[-1] if path else "")
    return {name: value for name, value in fields.items() if value != defaults.get(name)}


def _value(raw: Any, path: _Path) -> Any:
    if path[-1] in _QUANTITIES:
        return _quantity(raw, _PLACES)
    if not isinstance(raw, dict) or len(path) > _DEEPEST_FIELD:
        return raw
    if path[-1] in _RESOURCE_MAPS:
        return {name: _quantity(amount or 0, _RESOURCE_PLACES) for name, amount in raw.items()}
    if _key_in(_TEXT_MAPS, path):
        return {name: text or "" for name, text in raw.items()}
    return _struct(raw, path)


def _counts_when_empty(value: Any, path: _Path) -> bool:
    if isinstance(value, dict):
        return not _key_in(_OMITTED_WHEN_EMPTY, path)
    return not isinstance(value, list) and bool(_key_in(_POINTERS, path))


def _defaults(fields: JsonObject, holder: str) -> JsonObject:
    defaults = DEFAULTS.get(holder, {})
    if holder == "containers":
        return {**defaults, "imagePullPolicy": _pull_policy(fields.get("image"))}
    if holder == "image":
        return {"pullPolicy": _pull_policy(fields.get("reference"))}
    return defaults


def _pull_policy(image: Any) -> str:
    name, _, digest = str(image or "").partition("@")
    _, _, tag = name.rpartition("/")[2].partition(":")
    return "Always" if tag == "latest" or (name and not tag and not digest) else "IfNotPresent"


def _quantity(raw: Any, places: int) -> Any:
    try:
        amount = parse_quantity(str(raw).strip()).key
    except EvaluationError:
        return raw
    rounded = amount.scaleb(places, EXACT).to_integral_value(ROUND_UP)
    return str(rounded.scaleb(-places, EXACT).normalize(EXACT))


def _key_in(table: Container[str], path: _Path) -> str | None:
    """Return the longest ending of `path` that the table has."""
    endings = (".".join(path[-length:]) for length in (3, 2, 1))
    return next((ending for ending in endings if ending in table), None)
