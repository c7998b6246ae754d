"""Small CRDs to lint."""

from tests.support.crds import widget_crd
from upgradegate._kube.releases import DEFAULT_RELEASE
from upgradegate._schema.install.verdict import lint_crd

TEXT = {"type": "string"}
SHORT = {"type": "string", "maxLength": 10}
SPEC = "spec.validation.openAPIV3Schema.properties[spec]"


def record(**properties):
    return {"type": "object", "properties": properties}


def array(items, **keywords):
    return {"type": "array", "items": items, **keywords}


def mapping(values, **keywords):
    return {"type": "object", "additionalProperties": values, **keywords}


def ruled(schema, rule, **fields):
    return {**schema, "x-kubernetes-validations": [{"rule": rule, **fields}]}


def crd_with_root(root, **version):
    crd = widget_crd(TEXT)
    crd["spec"]["versions"][0] |= {"schema": {"openAPIV3Schema": root}, **version}
    return crd


def crd_with_spec(spec, **version):
    return crd_with_root(record(spec=spec), **version)


def messages(crd, release=DEFAULT_RELEASE):
    return [error.render(release) for error in lint_crd(crd, release).errors]
