"""One Go type often stands in many fields of a schema, and is as sound in one as in the next."""

from upgradegate._schema.tree import HOLDERS, Schema, has_rules, reaches


def distinct_nodes(root: Schema) -> list[Schema]:
    """Return `root.subtree()`, less the fields of each object that shares them with an earlier one.

    Decoding makes equal `properties` one value. If a node that is left out has an error, so has one
    before it. What could be judged otherwise for its place is kept: rules, a resource's own fields,
    and whatever lies in those or in a junctor.
    """
    first_with: dict[tuple[int, bool], Schema] = {}
    places = [(root, False, False)]
    for node, is_special, is_in_a_map in places:
        if node.raw.keys() & HOLDERS == {"properties"} and not (is_special or node.is_resource):
            first = first_with.setdefault((id(node.raw["properties"]), is_in_a_map), node)
            if first is not node and not reaches(first, has_rules):
                continue
        for child in node.children:
            special = is_special or child.is_nested or child.is_resource_field
            places.append((child, special, is_in_a_map or child.keyword == "additionalProperties"))
    return [node for node, _, _ in places]
