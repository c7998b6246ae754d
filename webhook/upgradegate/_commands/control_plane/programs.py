"""Finding etcd and kube-apiserver, and the release to answer as beside them."""

import os
import re
import subprocess
from pathlib import Path

import click
from click.core import ParameterSource

from upgradegate._commands.options import warn
from upgradegate._kube.files import InputError, is_file
from upgradegate._kube.releases import KubeVersion

_VARIABLE = "KUBEBUILDER_ASSETS"
_PROGRAMS = ("etcd", "kube-apiserver")
_ADVICE = (
    f"set {_VARIABLE} to a folder with etcd and kube-apiserver, "
    "such as `setup-envtest use -p path` prints"
)


def find_assets() -> Path:
    """The folder that has both programs. Raises InputError."""
    if os.name != "posix":
        raise InputError("--server", "it needs Linux or macOS")
    if not (folder := os.environ.get(_VARIABLE)):
        raise InputError("--server", _ADVICE)
    if missing := [name for name in _PROGRAMS if not is_file(Path(folder, name))]:
        raise InputError("--server", f"{folder} has no {' and no '.join(missing)}; {_ADVICE}")
    return Path(folder).absolute()


def release_beside_server(asked: KubeVersion) -> KubeVersion:
    """The server's release, unless the user chose one. Warns if that is another."""
    program = find_assets() / "kube-apiserver"
    try:
        printed = subprocess.check_output([program, "--version"], env={}, text=True, timeout=60)
        version = re.search(r"\d+\.\d+", printed)
        release = KubeVersion.parse(version[0] if version else printed.strip(), warn)
    except (OSError, subprocess.SubprocessError, ValueError) as error:
        raise InputError(str(program), f"cannot use it: {error}") from error
    source = click.get_current_context().get_parameter_source("kube_version")
    if source is ParameterSource.DEFAULT:
        return release
    if release is not asked:
        warn(
            f"the server is Kubernetes {release}, but --kube-version is {asked}: "
            f"its verdicts are those of {release}"
        )
    return asked
