"""Reading `Group` documents, and holding them to the gates and to each other."""

from collections.abc import Collection, Iterable, Mapping
from itertools import filterfalse

from upgradegate._gates.compiling import find_cycle
from upgradegate._gates.definition import Operation
from upgradegate._gates.gate import Gate
from upgradegate._gates.group import Group, Predecessor
from upgradegate._gates.lookup import LABEL_KEY
from upgradegate._kube.files import Document
from upgradegate._kube.files.records import read_record, require_known


def read_groups(documents: Iterable[Document], gates: Mapping[str, Gate]) -> dict[str, Group]:
    """Read groups, sorted by name, which is the order of taking places. Raises InputError."""
    groups: dict[str, Group] = {}
    sources: dict[str, Document] = {}
    for document in documents:
        group = read_record(Group, document)
        if group.name in groups:
            raise document.error(["name"], f"another Group is already called {group.name!r}")
        groups[group.name], sources[group.name] = group, document
    for name, group in groups.items():
        _check(group, sources[name], gates, groups)
    _check_order(groups, sources)
    return dict(sorted(groups.items()))


def _check(
    group: Group, document: Document, gates: Mapping[str, Gate], groups: Collection[str]
) -> None:
    for index, name in enumerate(group.gates):
        require_known("gate", name, gates, document, ("gates", index))
        if name in group.gates[:index]:
            raise document.error(["gates", index], f"gate {name} is listed twice")
        if group.max_concurrent and Operation.UPDATE not in gates[name].definition.operations:
            cause = f"each upgrade under gate {name} is a new object, so it has no members to count"
            raise document.error(["gates", index], cause)
    for index, each in enumerate(group.after):
        require_known("gate", each.gate, gates, document, ("after", index, "gate"))
        require_known("group", each.group, groups, document, ("after", index, "group"))
    for key in filterfalse(LABEL_KEY.fullmatch, group.labels):
        raise document.error(["labels", key], f"{key!r} is not a label's key", key=True)


def _check_order(groups: Mapping[str, Group], sources: Mapping[str, Document]) -> None:
    """Refuse a cycle. A gate also waits for whatever a group of all its objects waits for."""
    nodes = {str(Predecessor(group=name)): group for name, group in groups.items()}
    waits_for = {node: [str(each) for each in group.after] for node, group in nodes.items()}
    for node, group in nodes.items():
        for gate in () if group.namespaces or group.labels else group.gates:
            waits_for.setdefault(str(Predecessor(gate=gate)), []).append(node)
    if cycle := find_cycle(waits_for):
        start = next(index for index, node in enumerate(cycle) if node in nodes)
        cycle = [*cycle[start:-1], *cycle[: start + 1]]
        place = ("after", waits_for[cycle[0]].index(cycle[1]))
        cause = f"{cycle[0]} comes after itself: {' -> '.join(cycle)}"
        raise sources[nodes[cycle[0]].name].error(place, cause)
