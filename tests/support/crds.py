"""Small CRDs around any schema, and objects for them."""

import json

from upgradegate._kube.files.reading import read_text
from upgradegate._schema.definition import Crd


def loaded(crd):
    return Crd(read_text(json.dumps(crd), "crd.json")[0])


def crd_of(kind, group, *versions, scope="Namespaced"):
    """The first version is the stored one."""
    plural = f"{kind.lower()}s"
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {
            "group": group,
            "scope": scope,
            "names": {"kind": kind, "plural": plural},
            "versions": [{**each, "storage": each is versions[0]} for each in versions],
        },
    }


def served(name, schema, **fields):
    return {"name": name, "served": True, **fields, "schema": {"openAPIV3Schema": schema}}


def served_open(name, **fields):
    """A version that stores anything, so that another can be given invalid old objects."""
    return served(name, {"type": "object", "x-kubernetes-preserve-unknown-fields": True}, **fields)


def widget_crd(spec, status=None):
    schema = with_fields(spec=spec, **({"status": status} if status else {}))
    subresources = {"status": {}} if status else {}
    return crd_of("Widget", "example.com", served("v1", schema, subresources=subresources))


def widget(spec, **fields):
    identity = {"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}}
    return {**identity, "spec": spec, **fields}


def with_fields(**properties):
    return {"type": "object", "properties": properties}
