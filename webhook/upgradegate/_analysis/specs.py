"""Giving witnesses a `spec`, as real objects have one."""

from dataclasses import replace

from upgradegate._analysis.steps import Witness
from upgradegate._analysis.witness import Search
from upgradegate._kube.objects import JsonObject
from upgradegate._schema.tree import Schema


def spec_is_optional(root: Schema) -> bool:
    return "spec" in root.properties and "spec" not in (root.raw.get("required") or ())


def requiring_spec(root: JsonObject) -> JsonObject:
    """Return a root schema that requires its `spec`, if it declares one."""
    if "spec" not in (root.get("properties") or ()):
        return root
    required = root.get("required") or []
    return root if "spec" in required else root | {"required": [*required, "spec"]}


def with_spec(witness: Witness, search: Search) -> Witness | None:
    """Return the writes with the smallest valid `spec` added, or None if one has a `spec` already.

    The steps keep their old results, so replay them.
    """
    node = search.resource.schema.properties.get("spec")
    if not node or any("spec" in step.object for step in witness):
        return None
    if not (placed := search.reaching(node)):
        return None
    added = {"spec": placed.object["spec"]}
    return [replace(step, object=step.object | added) for step in witness]
