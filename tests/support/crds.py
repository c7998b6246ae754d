"""A small CRD of kind Widget around any schema, and objects for it."""


def widget_crd(spec, status=None):
    properties = {"spec": spec} | ({"status": status} if status else {})
    version = {
        "name": "v1",
        "served": True,
        "storage": True,
        "subresources": {"status": {}} if status else {},
        "schema": {"openAPIV3Schema": {"type": "object", "properties": properties}},
    }
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "widgets.example.com"},
        "spec": {
            "group": "example.com",
            "scope": "Namespaced",
            "names": {"kind": "Widget", "plural": "widgets"},
            "versions": [version],
        },
    }


def widget(spec, **fields):
    identity = {"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}}
    return {**identity, "spec": spec, **fields}


def with_fields(**properties):
    return {"type": "object", "properties": properties}
