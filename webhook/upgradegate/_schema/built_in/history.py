"""When a kind or a field came or went."""

from collections.abc import Sequence

from upgradegate._kube.go.json_decoding import Container, GoType, Struct
from upgradegate._kube.objects import DataPath
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.built_in.table import BuiltInKind, find_kind


def history(having: Sequence[KubeVersion], release: KubeVersion) -> str:
    """For something that `release` lacks. Empty if every release does."""
    if later := [each for each in having if each > release]:
        return f"added in Kubernetes {later[0]}, and --kube-version is {release}"
    return f"removed in Kubernetes {KubeVersion(having[-1] + 1)}" if having else ""


def field_history(kind: BuiltInKind, path: DataPath) -> str:
    kinds = filter(None, (find_kind(kind.name, release) for release in KubeVersion))
    return history([each.release for each in kinds if _has(each.go_type, path)], kind.release)


def _has(go_type: GoType, path: DataPath) -> bool:
    for part in path:
        if isinstance(go_type, Container):
            go_type = go_type.element
        elif isinstance(go_type, Struct) and part in go_type.fields:
            go_type = go_type.fields[str(part)]
        else:
            return False
    return True
