"""Finding the values whose schema has some trait, without entering subtrees that lack it."""

from collections.abc import Callable, Iterator
from typing import Any

from upgradegate._kube.objects import JsonObject
from upgradegate._schema.errors import FieldPath
from upgradegate._schema.tree.tree import Schema, once_per_schema

Trait = Callable[[JsonObject], bool]


def values_with(
    trait: Trait, schema: Schema, value: Any, path: FieldPath
) -> Iterator[tuple[Schema, Any, FieldPath]]:
    """Yield each such value with its schema and path, parents first."""
    if trait(schema.raw):
        yield schema, value, path
    if type(value) is dict:
        for name, item in value.items():
            if (child := schema.field(name)) and reaches(child, trait):
                child_path = path.child(name) if name in schema.properties else path.key(name)
                yield from values_with(trait, child, item, child_path)
    elif type(value) is list and (items := schema.items) and reaches(items, trait):
        for index, item in enumerate(value):
            yield from values_with(trait, items, item, path.index(index))


@once_per_schema
def reaches(schema: Schema, trait: Trait) -> bool:
    """Whether the schema has the trait at any depth. This builds none of its children."""
    return _occurs_in(trait, schema.raw)


def _occurs_in(trait: Trait, raw: JsonObject) -> bool:
    children = [raw.get("items"), raw.get("additionalProperties")]
    children += (raw.get("properties") or {}).values()
    return trait(raw) or any(type(child) is dict and _occurs_in(trait, child) for child in children)
