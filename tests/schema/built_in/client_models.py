"""A release's kinds and structs from the `kubernetes` package, which is generated from its OpenAPI.

The models have every name, but do not tell int32 from int64, or a quantity from a string. A field
keeps its type from the release before, and a new field gets the widest type that it could have.
"""

import inspect
import re

# The widest type, and then the others, that a model's type can stand for.
MEANINGS = {
    "bool": ("bool",),
    "bytes": ("bytes",),
    "datetime": ("Time", "MicroTime"),
    "float": ("float64",),
    "int": ("int64", "int32"),
    "object": ("any", "IntOrString"),
    "str": ("StringOrQuantity", "string", "Quantity"),
    "V1ObjectMeta": ("ObjectMeta",),
    "V1CustomResourceDefinitionSpec": ("any",),
    "V1CustomResourceDefinitionStatus": ("any",),
}
MODEL_NAME = re.compile(r"(\w*?)(V\d+(?:(?:alpha|beta)\d+)?)(\w+)")
COLLECTION = re.compile(r"resource_path='/apis?/([^{']+?)(/namespaces/\{namespace\})?/(\w+)'")


def read(release, earlier_structs):
    from kubernetes import client

    assert f"release-{release}" in inspect.getmodule(client.V1Pod).__doc__
    reader, kinds = Reader(client, earlier_structs), {}
    # The core group goes first, as the others borrow its structs.
    for api_version, namespaced, plural, model in sorted(
        collections(client), key=lambda row: "/" in row[0]
    ):
        group = api_version.rpartition("/")[0].partition(".")[0] or "core"
        scope = "Namespaced" if namespaced else "Cluster"
        kind = f"{api_version} {MODEL_NAME.fullmatch(model)[3]}"
        kinds[kind] = f"{scope} {plural} {reader.struct(model, group)}"
    return kinds, reader.structs


def collections(client):
    for api in (getattr(client, name) for name in dir(client) if re.search(r"V\d\w*Api$", name)):
        for name in dir(api):
            serializer = getattr(api, f"_{name}_serialize", None)
            if serializer and re.fullmatch("create_.*|list_component_status", name):
                path = COLLECTION.search(inspect.getsource(serializer))
                if path:
                    model = inspect.signature(getattr(api, name)).return_annotation.__name__
                    yield path[1], bool(path[2]), path[3], model.removesuffix("List")


class Reader:
    def __init__(self, client, earlier):
        self.client, self.earlier = client, earlier
        self.structs, self.names = {}, {}

    def struct(self, model_name, group):
        if model_name not in self.names:
            name = self.names[model_name] = self.name_for(model_name, group)
            assert name not in self.structs, name
            model, fields = getattr(self.client, model_name), self.structs.setdefault(name, {})
            for attribute, field in model.attribute_map.items():
                before = self.earlier_types(name, field)
                fields[field] = self.type_text(model.openapi_types[attribute], group, before)
        return self.names[model_name]

    def name_for(self, model_name, group):
        """A model's name has its group only where two groups would clash."""
        prefix, version, name = MODEL_NAME.fullmatch(model_name).groups()
        ending = f".{version.lower()}.{name}"
        known = [each for each in self.earlier if each.endswith(ending)]
        return known[0] if len(known) == 1 and not prefix else (prefix.lower() or group) + ending

    def earlier_types(self, name, field):
        """In any version of the group, as a kind that graduates keeps its types."""
        same = re.compile(re.sub(r"\.\w+\.", r"\\.\\w+\\.", name))
        structs = (fields for each, fields in self.earlier.items() if same.fullmatch(each))
        return {fields[field].lstrip("[]{}") for fields in structs if field in fields}

    def type_text(self, text, group, before):
        if inner := re.fullmatch(r"(List\[|Dict\[str, )(.+)\]", text):
            return ("[]" if inner[1] == "List[" else "{}") + self.type_text(inner[2], group, before)
        if text not in MEANINGS:
            return self.struct(text, group)
        return next((each for each in MEANINGS[text] if each in before), MEANINGS[text][0])
