"""Where the files of `schemas/` are once the package is installed."""

from importlib.resources import files
from pathlib import Path


def bundled_folder(name: str) -> Path:
    """Return one folder of `schemas/`, such as `crds` or `gates`."""
    return Path(str(files("upgradegate_schemas") / name))
