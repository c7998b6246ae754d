import os
from functools import partial
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.control_plane import ControlPlane
from tests.support.in_cluster import Cluster
from tests.support.paths import CORPUS, DEPLOYERS

pytest_plugins = ["pytester"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus():
    if not CORPUS.is_dir():
        pytest.skip(f"the public test data is not at {CORPUS}; see CONTRIBUTING.md")
    return CORPUS


@pytest.fixture(scope="session")
def kube_assets():
    """The folder that holds etcd, kube-apiserver, kubectl and helm."""
    folder = Path(os.environ.get("KUBEBUILDER_ASSETS", "KUBEBUILDER_ASSETS is not set"))
    if not (folder / "kube-apiserver").exists():
        pytest.skip(
            "needs a control plane: install micromamba and run `make test`, or point "
            "KUBEBUILDER_ASSETS at a folder with etcd, kube-apiserver, kube-controller-manager, "
            "kubectl and helm"
        )
    return folder


def _deployer(name):
    if not (DEPLOYERS / name).exists():
        pytest.skip(f"needs {DEPLOYERS / name}: install micromamba and run `make test`")
    return DEPLOYERS / name


@pytest.fixture(scope="session")
def flux():
    """The path of the `flux` command."""
    return _deployer("flux")


@pytest.fixture(params=["helm3", "helm4"])
def any_helm(request, kube_assets):
    """The path of `helm`, once for each major version."""
    return _deployer("helm") if request.param == "helm3" else kube_assets / "helm"


@pytest.fixture(scope="session")
def _shared_control_plane(kube_assets):
    with Cluster(kube_assets) as plane:
        yield plane


@pytest.fixture(scope="module")
def control_plane(_shared_control_plane):
    """This process's one control plane, which each module finds as if it had just started."""
    yield _shared_control_plane
    _shared_control_plane.reset()


@pytest.fixture(scope="session")
def new_control_plane(kube_assets):
    """For a test that needs `apiserver_flags` of its own. Use the result as a context manager."""
    return partial(ControlPlane, kube_assets)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"control_plane", "new_control_plane"} & set(getattr(item, "fixturenames", ())):
            item.add_marker("cluster")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"a skip is a failure in CI: {report.longrepr}"
    return report
