"""The options that several commands share."""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any, TypeVar

import click

from upgradegate._analysis.codes import CrdWarningCode, Effect
from upgradegate._commands.reporters import FORMATS
from upgradegate._kube.files import (
    PROJECT_FILE,
    STANDARD_INPUT,
    Glob,
    did_you_mean,
    find_project,
    is_url,
)
from upgradegate._kube.releases import DEFAULT_RELEASE, KubeVersion
from upgradegate._schema.outcome import FieldValidation

_Command = TypeVar("_Command", bound=Callable[..., Any])

EXISTING_PATH = click.Path(exists=True, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
EXISTING_OR_PIPED = click.Path(exists=True, allow_dash=True, path_type=Path)
# A path that cannot be read is reported with the rest, and does not stop them.
MANIFESTS = click.Path(allow_dash=True, readable=False, path_type=Path)


STALE_ENTRY = "StaleEntry"
# The warnings of `lint` and `diff` that `--ignore-warning` and the project file can name.
WARNING_CODES = (
    *CrdWarningCode,
    *("NoCRD", "RepeatedKey", "UnknownField", STALE_ENTRY),
    *sorted(effect for effect in Effect if not effect.is_breaking),
)


class Only(StrEnum):
    """The constraints to which `generate --only` can keep."""

    RULES = "rules"
    KEYWORDS = "keywords"


def warning_code(text: str) -> str:
    """Return the text if it is the code of a warning. Raises ValueError if not."""
    if text in WARNING_CODES:
        return text
    advice = did_you_mean(text, WARNING_CODES) or f"use one of {', '.join(WARNING_CODES)}"
    raise ValueError(f'no warning has the code "{text}": {advice}')


def warn(message: str) -> None:
    click.echo(f"warning: {message}", err=True)


def read_standard_input_once(*arguments: Iterable[Path]) -> None:
    if sum(Path(STANDARD_INPUT) in paths for paths in arguments) > 1:
        raise click.UsageError("Standard input can be read only once: give - in one place.")


def _crd_source(text: str) -> Any:
    """Return the path of a `--crd`. A URL stands for its copy in the cache."""
    if not is_url(str(text)):
        return EXISTING_OR_PIPED(text)
    from upgradegate._kube.files.downloads import PinnedUrl

    return PinnedUrl.parse(text).fetch()


crd_option = click.option(
    "--crd",
    "crd_paths",
    type=_crd_source,
    multiple=True,
    metavar="SOURCE",
    help="CRDs: a file, a folder, - or URL#sha256=CHECKSUM. A download is cached in "
    "$XDG_CACHE_HOME/upgradegate or ~/.cache/upgradegate. May be repeated.",
)

exclude_option = click.option(
    "--exclude",
    "excludes",
    type=lambda glob: glob if isinstance(glob, Glob) else Glob(glob),
    multiple=True,
    metavar="GLOB",
    help="Leave out the files and folders that match, even if you name them. As in .gitignore, "
    "but with no !; a path starts at the working folder or one that you name. May be repeated.",
)

ignore_warning_option = click.option(
    "--ignore-warning",
    "ignored_warnings",
    type=warning_code,
    multiple=True,
    metavar="CODE",
    help="Leave out the warnings with this code. May be repeated.",
)

allow_empty_option = click.option(
    "--allow-empty", is_flag=True, help="Pass in silence if there is nothing to check."
)

server_option = click.option(
    "--server/--no-server",
    help="Ask a throw-away kube-apiserver, started with etcd from $KUBEBUILDER_ASSETS.",
)

strict_option = click.option("--strict/--no-strict", help="Count warnings as errors.")


def unknown_fields_option(default: FieldValidation) -> Callable[[_Command], _Command]:
    return click.option(
        "--unknown-fields",
        type=click.Choice(FieldValidation, case_sensitive=False),
        default=default.value,
        show_default=True,
        help="Whether a field that the schema lacks is an error, a warning, or dropped in silence.",
    )


kube_version_option = click.option(
    "--kube-version",
    type=lambda text: KubeVersion.parse(str(text), warn),
    default=str(DEFAULT_RELEASE),
    show_default=True,
    metavar="1.N",
    help=f"The Kubernetes release to answer as, from {min(KubeVersion)} to {max(KubeVersion)}.",
)


def _output_option(formats: Sequence[str]) -> Callable[[_Command], _Command]:
    return click.option(
        "-o",
        "--output",
        "output_format",
        type=click.Choice(formats),
        default="text",
        show_default=True,
        help="The format of the report.",
    )


output_option = _output_option(FORMATS)
text_or_json_option = _output_option(["text", "json"])

jobs_option = click.option(
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="The most processes to use.  [default: one for each core]",
)

kubeconfig_option = click.option(
    "--kubeconfig", type=EXISTING_FILE, help="The cluster to use.  [default: kubectl's]"
)

context_option = click.option(
    "--context", metavar="NAME", help="The kubeconfig's context to use.  [default: its current one]"
)

installed_config_option = click.option(
    "--config",
    "config_file",
    type=EXISTING_FILE,
    help="The config file that `serve` is given.  [default: the installed one]",
)


def _use_project(context: click.Context, _: click.Parameter, is_declined: bool) -> None:
    if not is_declined and (path := find_project(Path())):
        from upgradegate._commands.project import option_defaults

        context.default_map = option_defaults(path)


project_option = click.option(
    "--no-project",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_use_project,
    help=f"Take no defaults from a {PROJECT_FILE} in this folder or above it.",
)
