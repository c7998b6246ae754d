"""An admission webhook that keeps upgrades from overlapping, and an offline CRD validator.

The names in `__all__` are the whole public API. Everything else is private.
"""

# Not from `typing`, which would then load before `__main__` can pause the garbage collector.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from upgradegate._api import CrdChange, FieldError, Result, Validator, diff_crds, read_objects
    from upgradegate._kube.files import InputError

__all__ = [
    "CrdChange",
    "FieldError",
    "InputError",
    "Result",
    "Validator",
    "diff_crds",
    "read_objects",
]


def __getattr__(name: str) -> object:
    # Loaded on first use: pytest imports this package at every start, for the plugin.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from upgradegate import _api

    return getattr(_api, name)
