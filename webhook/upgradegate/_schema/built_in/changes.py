"""Where a value has certainly changed, though neither side has had its defaults applied."""

from binascii import a2b_base64
from collections.abc import Iterator
from decimal import ROUND_UP
from functools import lru_cache
from typing import Any

from upgradegate._kube.cel.library.quantity import EXACT, parse_quantity
from upgradegate._kube.objects import DataPath
from upgradegate._schema.built_in.places import UNKNOWN, Fields

# Where only one side has such a field, the server may give the other the same value.
_DEFAULTED = """
    apiVersion cachingMode dataSource dataSourceRef defaultMode divisor dnsPolicy enableServiceLinks
    expirationSeconds failureThreshold fsType hostPort imagePullPolicy iscsiInterface keyring
    periodSeconds pool protocol pullPolicy restartPolicy schedulerName scheme serviceAccount
    serviceAccountName storageMode successThreshold terminationGracePeriodSeconds
    terminationMessagePath terminationMessagePolicy timeoutSeconds user volumeMode
    AzureDiskVolumeSource.kind HTTPGetAction.path
""".split()  # noqa: SIM905
# The server drops these: a feature gate is off in some release, or it rewrites them.
_DROPPED = """
    clusterTrustBundle creationTimestamp fileKeyRef hostnameOverride hostUsers matchLabelKeys
    mismatchLabelKeys podCertificate procMount recursiveReadOnly resizePolicy resourceClaims
    restartPolicyRules seLinuxChangePolicy status stopSignal supplementalGroupsPolicy
    volumeAttributesClassName PodSpec.resources ResourceRequirements.claims Volume.image
    PodSpec.evictionResponders PodSpec.schedulingGroup PodSpec.workloadRef bindMountOptions
    defaultUser EmptyDirVolumeSource.mode GRPCAction.mode HTTPGetAction.protocol KeyToPath.user
    DownwardAPIVolumeFile.user PersistentVolumeClaim.apiVersion PersistentVolumeClaim.kind
""".split()  # noqa: SIM905


@lru_cache(maxsize=1024)
def thousandths(quantity: str | float) -> float:
    """A quantity's value, rounded up as the server rounds a resource's."""
    amount = parse_quantity(str(quantity).strip()).key
    return float(amount.scaleb(3, EXACT).to_integral_value(ROUND_UP))


def changes(text: str, new: Any, old: Any, *, is_export: bool) -> Iterator[DataPath]:
    """Yield the paths at which two values of the type `text` differ.

    An export holds what the server and others added, so what only it has is no change.
    """
    if new is UNKNOWN or old is UNKNOWN:
        return
    if isinstance(new, Fields):
        yield from _field_changes(new, old, is_export)
    elif isinstance(new, list | dict) and text[0] in "[{":
        news, olds = (dict(enumerate(e)) if isinstance(e, list) else e for e in (new, old))
        if text[0] == "[" and is_export and len(news) < len(olds):
            return
        yield from ((key,) for key in news if key not in olds)
        if not is_export and olds.keys() - news.keys():
            yield ()
        for key in filter(olds.__contains__, news):
            inner = changes(text[2:], news[key], olds[key], is_export=is_export)
            yield from ((key, *path) for path in inner)
    elif text == "Quantity":
        if thousandths(new) != thousandths(old):
            yield ()
    elif text == "bytes":
        if bytes_of(new) != bytes_of(old):
            yield ()
    elif new != old:
        yield ()


def bytes_of(value: str | list[int]) -> bytes:
    return a2b_base64(value) if isinstance(value, str) else bytes(each or 0 for each in value)


def _field_changes(new: Fields, old: Fields, is_export: bool) -> Iterator[DataPath]:
    for name in {**new} if is_export else {**new, **old}:
        spellings = (name, f"{new.struct.rpartition('.')[2]}.{name}")
        if any(each in _DROPPED for each in spellings):
            continue
        if any(each in _DEFAULTED for each in spellings) and not (new[name] and old[name]):
            continue
        inner = changes(new.types[name], new[name], old[name], is_export=is_export)
        yield from ((name, *path) for path in inner)
