"""Every function that kube-apiserver gives to a CRD's rules, a module for each library."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module

from upgradegate._kube.cel.features import CelFeatures
from upgradegate._kube.cel.library.registry import Function, Overload

NAMESPACES = frozenset({"format", "ip", "lists", "optional", "sets", "strings"})

# The groups load in turn, as far as a rule needs them, so the commonest come first. A function's
# overloads all lie in one group.
_GROUPS = (
    ("operators",),
    ("strings", "lists"),
    ("conversions", "optionals"),
    ("network",),
    ("times", "quantity", "semver", "formats", "interpolation"),
)


@cache
def _load(modules: Sequence[str]) -> Mapping[str, Sequence[Overload]]:
    by_name = defaultdict(list)
    for module in modules:
        for overload in import_module(f"{__name__}.{module}").LIBRARY:
            by_name[overload.name].append(overload)
    return dict(by_name)


def find_overloads(name: str) -> Sequence[Overload]:
    """Return a name's overloads: none if it is unknown, or the compiler's own, like `_&&_`."""
    for modules in _GROUPS:
        if overloads := _load(modules).get(name):
            return overloads
    return ()


@cache
def find_function(
    name: str, argument_count: int, is_method: bool, features: CelFeatures
) -> Function | None:
    """What such a call means. An older behaviour hides the one that replaces it, so the oldest
    is declared last."""
    by_parameters = {
        overload.parameters: overload
        for overload in sorted(find_overloads(name), key=lambda overload: bool(overload.until))
        if overload.is_method == is_method
        and len(overload.parameters) == argument_count
        and overload.until not in features
    }
    return Function(name, list(by_parameters.values())) if by_parameters else None
