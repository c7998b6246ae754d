"""`upgradegate validate`."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click

from upgradegate._commands.findings import CheckResult
from upgradegate._commands.options import (
    EXISTING_FILE,
    EXISTING_OR_PIPED,
    MANIFESTS,
    allow_empty_option,
    crd_option,
    exclude_option,
    jobs_option,
    kube_version_option,
    output_option,
    read_standard_input_once,
    server_option,
    strict_option,
    unknown_fields_option,
)
from upgradegate._commands.project import project_option
from upgradegate._commands.reporters import echo, report
from upgradegate._commands.validate.objects import ValidateOptions
from upgradegate._commands.validate.validation import validate_paths
from upgradegate._kube.files import STANDARD_INPUT, dump_yaml
from upgradegate._schema.write import FieldValidation


def _schema_location(given: Any) -> Any:
    from upgradegate._schema.catalogue.locations import Location

    return given if isinstance(given, Location) else Location.parse(given)


@click.command()
@click.argument("paths", type=MANIFESTS, nargs=-1, required=True, metavar="PATH... | -")
@crd_option
@click.option(
    "--schemas",
    "schema_locations",
    type=_schema_location,
    multiple=True,
    metavar="LOCATION",
    help="JSON Schemas for kinds that have no CRD: a folder or a template, as kubeconform's "
    "-schema-location, on disk or at a URL. May be repeated.",
)
@click.option(
    "--old",
    "old_paths",
    type=EXISTING_OR_PIPED,
    multiple=True,
    help="The objects as they are stored now: a file, a folder or -. An object that is found "
    "here is checked as an update. May be repeated.",
)
@click.option(
    "--base",
    metavar="GIT_REF",
    help="A commit. An object that is found in it is checked as an update.",
)
@kube_version_option
@exclude_option
@click.option(
    "--skip-kind",
    "skip_kinds",
    multiple=True,
    metavar="KIND",
    help="Skip a kind, given as Kind, Kind.group, group/Kind or apiVersion/Kind. May be repeated.",
)
@unknown_fields_option(FieldValidation.STRICT)
@click.option(
    "--ignore-missing-crds/--no-ignore-missing-crds", help="Skip custom kinds that have no CRD."
)
@strict_option
@click.option(
    "--skip-built-in/--no-skip-built-in", help="Skip built-in kinds, such as Deployments."
)
@click.option(
    "--literal",
    is_flag=True,
    help="Judge ${VAR}, encrypted values and fields that Kustomize patches as they are written.",
)
@server_option
@click.option(
    "--render/--no-render",
    help="Check what kustomize (or kubectl), flux and helm build from the files. They fetch "
    "nothing, run no plugin and reach no cluster.",
)
@allow_empty_option
@click.option("--webhook", is_flag=True, help="Also run the webhook's gates and overlays.")
@click.option(
    "--config",
    type=EXISTING_FILE,
    help="The webhook's config, or a gate or overlay file. Implies --webhook.",
)
@click.option("--print-stored", is_flag=True, help="Print each valid object as it would be stored.")
@project_option
@output_option
@jobs_option
def validate(paths: tuple[Path, ...], output_format: str, strict: bool, **settings: Any) -> None:
    """Check manifests as kube-apiserver would, with no cluster.

    CRDs come from --crd, from the input itself, or from the bundled ones.
    """
    if settings["server"]:
        from upgradegate._commands.control_plane.programs import release_beside_server

        settings["kube_version"] = release_beside_server(settings["kube_version"])
    options = ValidateOptions(**settings)
    read_standard_input_once(paths, options.old_paths, options.crd_paths)
    if options.base is not None and (options.old_paths or Path(STANDARD_INPUT) in paths):
        raise click.UsageError("--base pairs files with their past. For other input, use --old.")
    if options.print_stored and output_format not in ("text", "json"):
        raise click.UsageError(f"--print-stored needs -o text or -o json, not -o {output_format}.")
    results = validate_paths(paths, options)
    prints_yaml = options.print_stored and output_format == "text"
    if prints_yaml:
        results = _printing_stored(results)
    exit_code = report(
        results,
        output_format,
        to_stderr=prints_yaml,
        strict=strict,
        is_itemized=True,
        has_old_objects=bool(options.old_paths or options.base),
        may_be_empty=options.allow_empty,
    )
    sys.exit(exit_code)


def _printing_stored(results: Iterable[CheckResult]) -> Iterator[CheckResult]:
    for result in results:
        if result.stored:
            # As bytes, since a manifest is UTF-8 whatever the locale.
            echo(f"---\n{dump_yaml(result.stored)}".encode().removesuffix(b"\n"))
        yield result
