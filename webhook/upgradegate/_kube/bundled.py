"""Where the files of `schemas/` are once the package is installed."""

from importlib import import_module
from pathlib import Path


def bundled_folder(name: str) -> Path:
    """Return one folder of `schemas/`, such as `crds` or `gates`."""
    # `importlib.resources` gives the same, but importing it takes a twentieth of a short run.
    return Path(next(iter(import_module("upgradegate_schemas").__path__)), name)
