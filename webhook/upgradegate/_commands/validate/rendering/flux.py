"""A Flux Kustomization's build. A dry run asks no cluster, so it is told the variables."""

import base64
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import filterfalse
from pathlib import Path
from typing import Any

import orjson

from upgradegate._commands.manifests import Identity, identify
from upgradegate._commands.validate.kustomize import PATCH, values_under
from upgradegate._commands.validate.rendering import programs
from upgradegate._commands.validate.rendering.builds import Built, KustomizeBuild
from upgradegate._commands.validate.rendering.plans import REMOTE_BASES, Plan, scanned_by_flux
from upgradegate._commands.validate.rendering.programs import BuildError, NotBuilt
from upgradegate._commands.validate.rendering.sources import Sources
from upgradegate._commands.validate.repository import folder_of, folders_above, joined
from upgradegate._commands.validate.tree import Tree
from upgradegate._commands.validate.unknown_values import is_encrypted
from upgradegate._kube.files import is_folder
from upgradegate._kube.objects import JsonObject, value_at, with_value
from upgradegate._kube.releases import KubeVersion

_CHANGE_THE_BUILD = (
    "commonMetadata",
    "components",
    "ignoreMissingComponents",
    "images",
    "namePrefix",
    "nameSuffix",
    "targetNamespace",
)
_OWN_LABELS = ("kustomize.toolkit.fluxcd.io/name", "kustomize.toolkit.fluxcd.io/namespace")
_NAME = re.compile(r"""name"?: +["']?([\w.-]+)""")
_VARIABLE = re.compile(r"\$\{#?([A-Za-z_]\w*)")
# It stands for an unknown value. It is base64, since flux decodes a Secret's data, and it has no
# character at which `${VAR%%.*}` or the like would cut it.
_STAND_IN = re.compile(r"unknownvalue(\d{4})", re.IGNORECASE)
_MASKS = ("**SOPS**", '{"mask":"**SOPS**"}')
_MASKED = {*_MASKS, *(base64.b64encode(each.encode()).decode() for each in _MASKS)}


@dataclass(eq=False, kw_only=True)
class FluxBuild(KustomizeBuild):
    scanned: list[str] = field(default_factory=list)
    variables: dict[str, Any] = field(default_factory=dict)
    has_unknown_variables: bool = False

    def _print(self, release: KubeVersion) -> str:
        flux = programs.find("flux")
        resources = [os.path.relpath(path, self.plan.folder) for path in self.scanned]
        top, files = self.plan.copy(resources=[f"./{name}" for name in resources])
        spec = {key: self.spec[key] for key in _CHANGE_THE_BUILD if key in self.spec}
        spec["patches"] = list(_patches(self.spec))
        texts = (each.decode(errors="replace") for each in (*files.values(), orjson.dumps(spec)))
        names = sorted({name for text in texts for name in _VARIABLE.findall(text)})
        unknown = [name for name in names if self._is_unknown(name)]
        if self.variables or self.has_unknown_variables:
            stand_ins = {name: f"unknownvalue{index:04}" for index, name in enumerate(unknown)}
            known = {name: each for name, each in self.variables.items() if name in names}
            # With no variable at all, Flux substitutes nothing.
            spec["postBuild"] = {"substitute": {"_": ""} | known | stand_ins}
        header = {"apiVersion": "kustomize.toolkit.fluxcd.io/v1", "kind": "Kustomization"}
        metadata = {"name": "build", "namespace": "flux-system"}
        files[".flux.json"] = orjson.dumps(header | {"metadata": metadata, "spec": spec})
        printed = programs.run(
            files,
            *(flux, "build", "kustomization", "build", "--dry-run"),
            "--kustomization-file=.flux.json",
            f"--path=./{os.path.relpath(self.plan.folder, top)}",
        )
        names_by_number = {f"{index:04}": name for index, name in enumerate(unknown)}
        return _STAND_IN.sub(lambda found: f"${{{names_by_number.get(found[1], 'VAR')}}}", printed)

    def _is_unknown(self, name: str) -> bool:
        if name not in self.variables:
            return self.has_unknown_variables
        value = str(self.variables[name])
        return is_encrypted(value) or "${" in value

    def _as_sent(self, data: JsonObject) -> JsonObject:
        for label in _OWN_LABELS:
            data = with_value(data, ("metadata", "labels", label), None)
        for part in ("data", "stringData") if data.get("kind") == "Secret" else ():
            if isinstance(values := data.get(part), dict):
                shown = {k: "ENC[]" if str(v) in _MASKED else v for k, v in values.items()}
                data = data | {part: shown}
        return data

    def _excuse(self, complaint: str) -> str:
        if value_at(self.spec, ["sourceRef", "kind"]) == "ExternalArtifact" and self.plan.missing:
            return "artifacts that move files"
        return super()._excuse(complaint)


def _patches(spec: JsonObject) -> Iterator[Any]:
    """Yield a spec's patches, with those of the older API versions in today's form."""
    yield from filter(None, values_under(spec, "patches"))
    for each in values_under(spec, "patchesStrategicMerge"):
        yield {"patch": orjson.dumps(each).decode()}
    for each in values_under(spec, "patchesJson6902"):
        operations = orjson.dumps(value_at(each, ["patch"])).decode()
        yield {"patch": operations, "target": value_at(each, ["target"])}


class Flux:
    def __init__(self, tree: Tree, sources: Sources, plans: dict[str, Plan]) -> None:
        self._tree = tree
        self._sources = sources
        self._plans = plans
        self._named = cache(self._config_maps_named)
        self._by_folder = cache(self._index_by_folder)

    def build_for(self, kustomization: Built, cluster: str) -> FluxBuild:
        spec, identity = kustomization.data["spec"], kustomization.identity
        build = FluxBuild(
            title=f"the Flux Kustomization {identity.name}",
            cluster=joined(cluster, identity.name) if spec.get("kubeConfig") else cluster,
            parent=kustomization,
            plan=Plan(self._tree, "", self._plans),
            spec=spec,
        )
        try:
            path = str(spec.get("path") or ".")
            folder = self._sources.folder(spec.get("sourceRef"), path, kustomization.origin)
        except NotBuilt as error:
            build.obstacle = str(error)
        except BuildError as error:
            build.complaint = str(error)
        else:
            self._plan(build, folder)
        return build

    def _plan(self, build: FluxBuild, folder: str) -> None:
        plan = build.plan
        plan.folder = folder
        for name in map(str, filter(None, values_under(build.spec, "components"))):
            if "://" in name or "${" in name:
                plan.obstacle = REMOTE_BASES
            elif is_folder(Path(joined(folder, name))):
                plan.add(joined(folder, name), folder)
        if self._tree.kustomizations.file_in(folder) or not self._tree.repository.holds(folder):
            plan.add(folder)
        else:
            build.scanned = list(
                filter(self._sources.is_shipped, scanned_by_flux(self._tree, folder))
            )
            for path in build.scanned:
                plan.add(path, folder)

    def set_variables(self, build: FluxBuild) -> None:
        """Give a build the variables that the repository holds. A Secret's are always unknown."""
        assert build.parent
        for source in values_under(build.spec, "postBuild.substituteFrom"):
            kind, name = (str(value_at(source, [key])) for key in ("kind", "name"))
            wanted = Identity("v1", kind, build.parent.identity.namespace, name)
            outputs = (each for above in build.ancestors() for each in above.objects)
            found = next((each for each in outputs if is_named(each.data, wanted)), None)
            # A file that only has the name may not be all that the cluster has.
            build.has_unknown_variables |= not found or kind != "ConfigMap"
            if kind == "ConfigMap" and (found := found or self._written(wanted, build.cluster)):
                values = found.data.get("data")
                build.variables |= values if isinstance(values, dict) else {}
                build.extra_causes |= found.causes
        own = value_at(build.spec, ["postBuild", "substitute"])
        build.variables |= own if isinstance(own, dict) else {}
        # A value that is no text is reported on its own object.
        build.variables = {
            k: v if isinstance(v, str) else "${}" for k, v in build.variables.items()
        }

    def _written(self, wanted: Identity, cluster: str) -> Built | None:
        """Return the ConfigMap that is nearest to a cluster's folder, unless a build changes it."""
        below = self._by_folder(wanted)
        return next((below[e] for e in (cluster, *folders_above(cluster)) if e in below), None)

    def _index_by_folder(self, wanted: Identity) -> dict[str, Built | None]:
        """Return the ConfigMap that each folder has below it, or None if it has different ones."""
        kustomizations = self._tree.kustomizations
        found = [each for each in self._named(wanted.name) if is_named(each.data, wanted)]
        if any(kustomizations.role_of(each.origin) == PATCH for each in found):
            return {}
        below: dict[str, Built | None] = {}
        for each in found:
            for folder in folders_above(each.origin):
                if (first := below.setdefault(folder, each)) and first.data != each.data:
                    below[folder] = None
        return below

    def _config_maps_named(self, name: str) -> list[Built]:
        """Return none if a kustomization has the name, as it may generate or patch them."""
        files = self._files_by_name.get(name, [])
        if any(self._tree.kustomizations.files.get(folder_of(path)) == path for path in files):
            return []
        documents = (
            (each, path) for path in files for each in self._tree.repository.documents(path)
        )
        return [
            Built(e.data, path)
            for e, path in documents
            if value_at(e.data, ["kind"]) == "ConfigMap"
        ]

    @cached_property
    def _files_by_name(self) -> dict[str, list[str]]:
        repository = self._tree.repository
        files: dict[str, list[str]] = {}
        for path in filterfalse(repository.is_excluded, repository.paths):
            for name in set(_NAME.findall(repository.text(path))):
                files.setdefault(name, []).append(path)
        return files


def is_named(data: Any, wanted: Identity) -> bool:
    """Whether data is an object of a kind and name. A build may still give either a namespace."""
    found = identify(data)
    if not found or (found.kind, found.name) != (wanted.kind, wanted.name):
        return False
    return found.namespace == wanted.namespace or not (found.namespace and wanted.namespace)
