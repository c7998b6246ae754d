"""The project file, which holds defaults for the options of a repository's commands."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from upgradegate._commands.options import Only, warning_code
from upgradegate._kube.files import Document, Glob, is_url, read_file
from upgradegate._kube.files.downloads import PinnedUrl
from upgradegate._kube.files.records import kind_of, read_record
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.outcome import FieldValidation


@dataclass(frozen=True, kw_only=True)
class Project:
    """The keys of the project file.

    Paths and globs start at the file's folder. None leaves an option's default alone.
    """

    kube_version: str | None = None
    crds: tuple[str, ...] = ()
    schemas: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    skip_kinds: tuple[str, ...] = ()
    ignore_missing_crds: bool | None = None
    skip_built_in: bool | None = None
    server: bool | None = None
    render: bool | None = None
    unknown_fields: FieldValidation | None = None
    ignore_warnings: tuple[str, ...] = ()
    enable_warnings: tuple[str, ...] = ()
    accepted: str | None = None
    strict: bool | None = None
    generate_output_dir: str | None = None
    generate_only: Only | None = None
    generate_paths: tuple[str, ...] = ()
    generate_embedded: bool | None = None


def read_project(path: Path) -> Project:
    """Read the project file.

    Raises InputError with the line and the cause. `crds` come back ready to be opened.
    """
    documents = read_file(path)
    if not documents:
        return Project()
    if documents[1:]:
        raise documents[1].error((), "the project file holds one document")
    document = _with_header_and_release(documents[0])
    kind_of(document, ("Project",))
    project = read_record(Project, document)
    if project.kube_version is not None:
        try:
            KubeVersion.parse(project.kube_version, warn=lambda _: None)
        except ValueError as error:
            raise document.error(["kubeVersion"], str(error)) from None
    codes = {"ignoreWarnings": project.ignore_warnings, "enableWarnings": project.enable_warnings}
    for key, listed in codes.items():
        for index, code in enumerate(listed):
            try:
                warning_code(code)
            except ValueError as error:
                raise document.error([key, index], str(error)) from None
    for index, text in enumerate(project.schemas):
        try:
            _schema_location(text, path.parent)
        except ValueError as error:
            raise document.error(["schemas", index], str(error)) from None
    sources = (document.child("crds", index) for index in range(len(project.crds)))
    return replace(project, crds=tuple(_crd_source(each, path.parent) for each in sources))


def _with_header_and_release(document: Document) -> Document:
    """Return the document with its header filled in, and its release as text.

    The header may be left out, and the release unquoted, though YAML reads 1.30 as 1.3.
    """
    if not isinstance(document.data, dict):
        return document
    data = {"apiVersion": "upgradegate/v1", "kind": "Project"} | document.data
    if isinstance(data.get("kubeVersion"), float):
        data["kubeVersion"] = document.spelling(["kubeVersion"])
    return document.with_data(data)


def _crd_source(entry: Document, folder: Path) -> str:
    if is_url(entry.data):
        try:
            PinnedUrl.parse(entry.data)
        except ValueError as error:
            raise entry.error((), str(error)) from None
        return str(entry.data)
    with suppress(OSError):
        if entry.data and (path := folder / entry.data).exists():
            return str(path)
    raise entry.error((), f'"{entry.data}" is not there; a path starts at this file\'s folder')


def _schema_location(text: str, folder: Path) -> object:
    from upgradegate._schema.catalogue.locations import Location

    return Location.parse(text, folder)


def option_defaults(path: Path) -> dict[str, Any]:
    """Return the file's settings by parameter name. A command takes those that it has."""
    project = read_project(path)
    defaults = {
        "kube_version": project.kube_version,
        "crd_paths": project.crds,
        "schema_locations": [_schema_location(each, path.parent) for each in project.schemas],
        "excludes": [Glob(pattern, path.parent) for pattern in project.exclude],
        "skip_kinds": project.skip_kinds,
        "ignore_missing_crds": project.ignore_missing_crds,
        "skip_built_in": project.skip_built_in,
        "server": project.server,
        "render": project.render,
        "unknown_fields": project.unknown_fields,
        "ignored_warnings": project.ignore_warnings,
        "enabled_warnings": project.enable_warnings,
        "accepted_path": path.parent / project.accepted if project.accepted else None,
        "strict": project.strict,
        "suite_folder": project.generate_output_dir and path.parent / project.generate_output_dir,
        "only_constraints": project.generate_only,
        "field_paths": project.generate_paths,
        "walks_embedded": project.generate_embedded,
    }
    return {name: value for name, value in defaults.items() if value is not None}
