"""The project file, as defaults for a command's options."""

from pathlib import Path
from typing import Any

import click

from upgradegate._kube.files.folders import PROJECT_FILE, find_project
from upgradegate._kube.files.globs import Glob


def _defaults(path: Path) -> dict[str, Any]:
    """By the name of the parameter. A command takes those that it has."""
    from upgradegate._commands.project_file import read_project

    project = read_project(path)
    defaults = {
        "kube_version": project.kube_version,
        "crd_paths": project.crds,
        "excludes": [Glob(pattern, path.parent) for pattern in project.exclude],
        "skip_kinds": project.skip_kinds,
        "ignore_missing_crds": project.ignore_missing_crds,
        "skip_built_in": project.skip_built_in,
        "unknown_fields": project.unknown_fields,
        "ignored_warnings": project.ignore_warnings,
        "strict": project.strict,
    }
    return {name: value for name, value in defaults.items() if value is not None}


def _use_project(context: click.Context, _: click.Parameter, is_declined: bool) -> None:
    if not is_declined and (path := find_project(Path())):
        context.default_map = _defaults(path)


project_option = click.option(
    "--no-project",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_use_project,
    help=f"Take no defaults from a {PROJECT_FILE} in this folder or above it.",
)
