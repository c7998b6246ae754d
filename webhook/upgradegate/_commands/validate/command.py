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
    project_option,
    read_standard_input_once,
    server_option,
    strict_option,
    unknown_fields_option,
)
from upgradegate._commands.reporters import echo, report
from upgradegate._commands.validate.objects import ValidateOptions
from upgradegate._commands.validate.validation import validate_paths
from upgradegate._kube.files import STANDARD_INPUT, dump_yaml
from upgradegate._schema.outcome import FieldValidation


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
    help="Judge ${VAR}, encrypted values and fields that Kustomize patches as they are written, "
    "and every update as a replace, even where a deployer would apply or recreate.",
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
@click.option(
    "--print-stored",
    is_flag=True,
    help="Print each valid custom resource as it would be stored. A text report then goes to "
    "standard error.",
)
@project_option
@output_option
@jobs_option
def validate(paths: tuple[Path, ...], output_format: str, strict: bool, **settings: Any) -> None:
    """Check manifests as kube-apiserver would, with no cluster.

    CRDs come from --crd, else from the input, its git repository and their charts, else from the
    bundled ones. If two different CRDs are equally near an object, the last is used, with a
    warning. A chart gives its CRDs through helm, with values such as crds.enabled switched on.

    A CRD in the input is itself checked for lint's errors, as a create, but gets none of its
    warnings. Naming it with --crd saves that time. The kinds of OpenShift's aggregated APIs, OLM's
    PackageManifest, projectcalico.org and metrics.k8s.io are skipped unless you give a CRD.

    The bundled ClusterVersion has the field `mode`, which yours may lack. A dropped `mode` is a
    warning even under --unknown-fields ignore, and an error with --webhook.

    The first --schemas location that has a kind wins. A status is then checked only for unknown
    fields. A broken schema, a $ref that leaves the location, and a download that fails other than
    with 404 exit with 2.

    In --old, no namespace means `default`, and the closest path decides among objects of one name.
    An --old with no object is an error, as that is what a failed export leaves; an empty List is
    fine.

    With --server, each object is created and applied as a dry run, and the server's release is the
    default of --kube-version. No account, class, quota or address range is needed. Sibling folders
    count as different clusters if they hold objects of one name, or lie in clusters, environments,
    envs or overlays. The server's processes and private folder are removed even if this command is
    killed.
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
