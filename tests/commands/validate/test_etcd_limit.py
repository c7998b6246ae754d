"""A custom resource that kube-apiserver takes, and etcd may not."""

import pytest
import yaml

from tests.commands.validate.running import WIDGET_CRD, validate, widget, write

SIZES = [(1_560_000, []), (1_580_000, ["MayBeRefused"])]


@pytest.mark.parametrize(("size", "codes"), SIZES)
def test_an_object_past_etcds_default_limit_gets_a_warning(size, codes):
    manifest = write("new.yaml", widget(f"note: {'a' * size}"))
    report = validate("--crd", "crd.yaml", manifest)
    assert (report.exit_code, [each["code"] for each in report.findings]) == (0, codes)


def test_a_server_refuses_the_object_that_gets_the_warning(control_plane):
    control_plane.install_crd(yaml.safe_load(WIDGET_CRD))
    for size, codes in SIZES:
        obj = yaml.safe_load(widget(metadata=f"name: a{size}")) | {"spec": {"note": "a" * size}}
        reply = control_plane.request(
            "POST", "/apis/example.com/v1/namespaces/default/widgets", obj
        )
        assert ("too large" in reply.message) == bool(codes)
