"""`helm template` on a copy of a chart, without the dependencies that it would have to fetch."""

import os
import re
import tarfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import orjson

from upgradegate._commands.control_plane.workspace import scratch_folder
from upgradegate._commands.validate.kustomize import values_under
from upgradegate._commands.validate.rendering import programs
from upgradegate._commands.validate.rendering.masking import Secrets
from upgradegate._commands.validate.rendering.programs import BuildError, NotBuilt
from upgradegate._commands.validate.repository import is_under, joined, top_of
from upgradegate._kube.files import InputError, Source, is_file, iter_manifests, read_file
from upgradegate._kube.objects import JsonObject, value_at
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.definition import Crd
from upgradegate._schema.registry import NO_CRD, crds_in

REMOTE_CHARTS = "remote charts"
OUTSIDE = "files outside the repository"
_REMOTE_SCHEMAS = "remote schemas of values"
_SCHEMA = "values.schema.json"
# It is matched against JSON that is written anew, so that there is one spelling.
_REFERS_ELSEWHERE = re.compile(
    rb'"\$(ref|dynamicRef|recursiveRef)":"[^#"]|"\$schema":"(?!https?://json-schema\.org/)'
)
# Helm has this limit too.
_MOST_UNPACKED_BYTES = 100 << 20
_DEEPEST_ARCHIVE = 5
_BAD_ARCHIVE = (OSError, EOFError, tarfile.TarError, zlib.error)
_READ_BY_HELM = re.compile(r"(^|/)(templates/|crds/|(Chart|values)\.yaml$)")
_SOURCE = re.compile(r"^---\n# Source: [^/\n]*/(.*)\n", re.MULTILINE)


class Chart(NamedTuple):
    """A chart's folder, with its own files and those of the local charts that it depends on."""

    folder: str
    settings: JsonObject
    files: dict[str, str]
    """The path of each file, by its name in the chart."""
    fetched: list[JsonObject]
    """The dependencies that are not here."""
    leaves_repository: bool = False
    """Whether a link or a dependency leads out of the repository. Neither is followed."""

    @classmethod
    def at(cls, folder: str, top: str = "", dependants: Sequence[str] = ()) -> "Chart":
        """Read nothing outside `top`, which is by default the chart's repository."""
        top = top or os.path.realpath(top_of(Path(folder)) or os.sep)
        found = dict(_files_under(folder, top)) if _stays_in(top, folder) else {".": folder}
        files = {name: path for name, path in found.items() if _stays_in(top, path)}
        leaves = len(files) < len(found)
        settings, requirements = (
            _data(Path(files[name])) if name in files else {}
            for name in ("Chart.yaml", "requirements.yaml")
        )
        fetched = []
        for each in values_under([settings, requirements], "dependencies"):
            name, repository = (str(value_at(each, [key])) for key in ("name", "repository"))
            vendored = re.compile(rf"charts/{re.escape(name)}(/|-v?[0-9].*\.tgz$)")
            if each is None or any(map(vendored.match, files)):
                continue
            path = joined(folder, repository.removeprefix("file://"))
            if is_file(Path(path, "Chart.yaml")) and path not in (folder, *dependants):
                inner = cls.at(path, top, [*dependants, folder])
                leaves |= inner.leaves_repository
                if not inner.fetched:
                    files |= {f"charts/{name}/{key}": file for key, file in inner.files.items()}
                    continue
            fetched.append(each)
        return cls(folder, settings, files, fetched, leaves)

    @property
    def left_out(self) -> list[str]:
        """What its copy goes without."""
        gaps = {REMOTE_CHARTS: self.fetched, _REMOTE_SCHEMAS: self._remote_schemas}
        return [what for what in gaps if gaps[what]]

    @property
    def _remote_schemas(self) -> list[str]:
        """The schemas for which Helm would fetch a URL, or read a file anywhere."""
        schemas = (name for name in self.files if name.endswith(_SCHEMA))
        with suppress(BuildError):
            return [e for e in schemas if _refers_elsewhere(programs.content_of(self.files[e]))]
        return []

    @property
    def bystanders(self) -> set[str]:
        """The files that Helm does not deploy, such as examples."""
        return {path for name, path in self.files.items() if not _READ_BY_HELM.search(name)}

    def copy(self) -> dict[str, bytes]:
        """Return the content of each file, by its name in the chart. Raises NotBuilt."""
        if self.leaves_repository:
            raise NotBuilt(OUTSIDE)
        contents = {name: programs.content_of(path) for name, path in self.files.items()}
        for name in self._remote_schemas:
            del contents[name]
        if any(_packs_a_remote_schema(name, each) for name, each in contents.items()):
            raise NotBuilt(_REMOTE_SCHEMAS)
        for name in ("Chart.yaml", "requirements.yaml") if self.fetched else ():
            if data := _data(Path(self.folder, name)):
                kept = [e for e in values_under(data, "dependencies") if e not in self.fetched]
                contents[name] = orjson.dumps(data | {"dependencies": kept})
        return contents


def _data(path: Path) -> JsonObject:
    """Return the mapping in a file. Helm reports one that is broken."""
    with suppress(InputError):
        return next((each.data for each in read_file(path) if isinstance(each.data, dict)), {})
    return {}


def _refers_elsewhere(schema: bytes) -> bool:
    try:
        text = orjson.dumps(orjson.loads(schema))
    except (orjson.JSONDecodeError, orjson.JSONEncodeError):
        # Helm may make more of it.
        return True
    return bool(_REFERS_ELSEWHERE.search(text))


def _packs_a_remote_schema(name: str, content: bytes, depth: int = 0) -> bool:
    """Whether a file is an archive with such a schema, or is nested too deeply to tell."""
    if not name.endswith(".tgz") or depth > _DEEPEST_ARCHIVE:
        return depth > _DEEPEST_ARCHIVE
    # Helm reports one that is broken.
    with suppress(*_BAD_ARCHIVE):
        for inner, each in _members(BytesIO(content)):
            if inner.endswith(_SCHEMA) and _refers_elsewhere(each):
                return True
            if _packs_a_remote_schema(inner, each, depth + 1):
                return True
    return False


def _stays_in(top: str, path: str) -> bool:
    return is_under(top, os.path.realpath(path))


def _files_under(chart: str, top: str) -> Iterator[tuple[str, str]]:
    """Yield the name and path of each file, and of each link to a folder outside `top`."""
    for folder, subfolders, names in os.walk(chart):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        # A chart may link to a folder that others have too, such as their CRDs.
        links = [f"{folder}/{name}" for name in subfolders if Path(folder, name).is_symlink()]
        inside = [link for link in links if _stays_in(top, link)]
        yield from ((os.path.relpath(link, chart), link) for link in links if link not in inside)
        linked = [str(path) for link in inside for path in sorted(Path(link).rglob("*"))]
        for path in (*(f"{folder}/{name}" for name in sorted(names)), *linked):
            if is_file(Path(path)):
                yield os.path.relpath(path, chart), path


def template(
    chart: Chart,
    release: KubeVersion,
    values: Sequence[Any] = (),
    options: Sequence[str] = (),
    name: str = "release",
) -> list[tuple[str, str]]:
    """Return each document that a chart gives, after the name of its template.

    Raises BuildError or NotBuilt.
    """
    helm = programs.find("helm")
    files = {f"chart/{key}": each for key, each in chart.copy().items()}
    layers = {f"values-{index}.json": orjson.dumps(each) for index, each in enumerate(values)}
    flags = ["--include-crds", f"--kube-version={release}.0", *options]
    flags += [f"--values={each}" for each in layers]
    printed = programs.run(files | layers, helm, "template", *flags, "--", name, "./chart")
    parts = _SOURCE.split(printed)[1:]
    return list(zip(parts[::2], parts[1::2], strict=True))


def crds_of_chart(path: Path, release: KubeVersion) -> list[Crd]:
    """Return a chart's CRDs, with any value that switches them on set. Raises InputError."""
    if not is_file(path):
        return _crds_of(Chart.at(str(path.resolve())), path, release)
    with scratch_folder() as scratch:
        try:
            _unpack(path, str(scratch))
        except _BAD_ARCHIVE as error:
            raise InputError(str(path), f"cannot be unpacked: {error}") from None
        return _crds_of(Chart.at(str(scratch), str(scratch)), path, release)


def _unpack(archive: Path, folder: str) -> None:
    """Write the plain files of an archive's one folder."""
    with archive.open("rb") as stream:
        for name, content in _members(stream):
            path = Path(joined(folder, name.removeprefix("./").partition("/")[2]))
            if Path(folder) in path.parents:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)


def _members(archive: BinaryIO) -> Iterator[tuple[str, bytes]]:
    """Yield the name and content of each plain file."""
    size = 0
    with tarfile.open(fileobj=archive, mode="r:gz") as members:
        for each in members:
            size += each.size + tarfile.BLOCKSIZE
            if size > _MOST_UNPACKED_BYTES:
                raise tarfile.TarError("it is too large")
            if each.isfile() and (content := members.extractfile(each)):
                yield each.name, content.read()


def _crds_of(whole: Chart, path: Path, release: KubeVersion) -> list[Crd]:
    """`path` is what messages call the chart."""
    if whole.leaves_repository:
        raise InputError(str(path), f"it needs {OUTSIDE}")
    # Another template may need a value that only an installation has.
    files = {name: file for name, file in whole.files.items() if _bears_on_crds(name, file)}
    chart = whole._replace(files=files)
    switches = _switches(_data(Path(whole.folder, "values.yaml")), is_about_crds=False)
    if not any(map(_is_template, chart.files)):
        texts = [
            (name, Source.from_file(Path(chart.files[name])).text)
            for name in chart.files
            if _is_in_crds(name)
        ]
    else:
        try:
            texts = template(chart, release, [switches])
        except NotBuilt as error:
            raise InputError(str(path), f"its CRDs are among {error}") from None
        except BuildError as error:
            raise InputError(
                str(path), f"helm cannot render this chart: {_masked(error, whole)}"
            ) from None
    sources = (Source(str(path / name), text) for name, text in texts)
    if crds := crds_in(each for source in sources for each in iter_manifests(source)):
        return crds
    raise InputError(str(path), NO_CRD)


def _masked(error: BuildError, chart: Chart) -> str:
    texts = {}
    for path in chart.files.values():
        with suppress(BuildError):
            texts[path] = programs.content_of(path).decode(errors="replace")
    secrets = Secrets(texts)
    secrets.add_chart({name: path for name, path in chart.files.items() if path in texts}, [])
    return secrets.masked(str(error))


def _is_template(name: str) -> bool:
    path = Path(name)
    return path.suffix == ".tgz" or ("templates" in path.parts and not path.name.startswith("_"))


def _is_in_crds(name: str) -> bool:
    return "crds" in Path(name).parts and name.endswith((".yaml", ".yml", ".json"))


def _bears_on_crds(name: str, path: str) -> bool:
    if name.endswith(_SCHEMA):
        return False
    if name.endswith(".tgz") or not _is_template(name):
        return True
    text = Path(path).read_bytes()
    return "crd" in name.lower() or b"CustomResourceDefinition" in text or b"define " in text


def _switches(values: JsonObject, *, is_about_crds: bool) -> JsonObject:
    """Return the values that turn on what a chart's defaults leave off about its CRDs."""
    found: JsonObject = {}
    for key, value in values.items():
        is_about = is_about_crds or "crd" in key.lower()
        if isinstance(value, dict) and (inner := _switches(value, is_about_crds=is_about)):
            found[key] = inner
        elif (
            value is False
            and is_about
            and re.match("(?i)enable|install|create|include|crds?$", key)
        ):
            found[key] = True
    return found
