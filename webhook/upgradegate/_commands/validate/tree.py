"""A repository as it is: which of its files hold objects, and which only lead to some."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from upgradegate._commands.findings import CheckResult, Status, Unchecked
from upgradegate._commands.manifests import Identity, Input, identify, skipped
from upgradegate._commands.validate import kustomize
from upgradegate._commands.validate.applications import (
    ARGO_GROUP,
    Applications,
    kustomize_settings_of,
)
from upgradegate._commands.validate.kustomize import (
    DIRECTIVES,
    FLUX_GROUP,
    Kustomizations,
    configures_kustomize,
    is_flux_kustomization,
    is_patch_directive,
)
from upgradegate._commands.validate.kustomize_yaml import (
    with_annotations_as_text,
    with_words_as_text,
)
from upgradegate._commands.validate.patches import Patch, inline_patches, targets_of, with_nested
from upgradegate._commands.validate.repository import (
    Repository,
    folder_of,
    folders_above,
    is_top,
    joined,
    path_of,
)
from upgradegate._commands.validate.unknown_values import GIT_CRYPT
from upgradegate._kube.files import (
    Document,
    Glob,
    InputError,
    Source,
    is_file,
    parts_below,
)
from upgradegate._kube.objects import JsonObject, value_at
from upgradegate._schema.errors import Reason, Violation

if TYPE_CHECKING:
    from upgradegate._commands.validate.patched_fields import PatchedFields

_HELM_TEMPLATE = "a Helm template"
_BASES = {"base", "bases"}
_MOST_STEPS = 20
_PATH = r"""[^\s"',:\[\]{}]+"""


class BuiltInput(Input):
    """An object as a build printed it.

    It is not final if a Flux Kustomization that was not built may still patch it. It is forced if
    its Flux Kustomization has `force`, and so recreates what it cannot update.
    """

    def __init__(
        self, name: str, given: Path, source: Source, is_final: bool = True, is_forced: bool = False
    ) -> None:
        super().__init__(name, given, source)
        self.is_final = is_final
        self.is_forced = is_forced


class PassedOver(NamedTuple):
    """A document, or a whole file, that no server sees in this form."""

    reason: str
    document: Document | None = None

    def result(self, file: Input) -> CheckResult:
        if self.document is None:
            gaps = (Unchecked("Helm templates", "--render"),) * (self.reason == _HELM_TEMPLATE)
            return CheckResult(file.name, "", Status.SKIPPED, (), self.reason, unchecked=gaps)
        return skipped(self.document, str(identify(self.document.data) or ""), self.reason)


def is_local_config(data: JsonObject) -> bool:
    """Whether an object is marked for Kustomize and kpt to leave out of their output."""
    match data:
        case {"metadata": {"annotations": {"config.kubernetes.io/local-config": "true" | True}}}:
            return True
    return False


class Tree:
    """The repository around some files, which get the answers that they would in the whole."""

    def __init__(
        self, files: Sequence[Input], excludes: Sequence[Glob] = (), *, literal: bool = False
    ) -> None:
        self.repository = Repository(files, excludes)
        self.kustomizations = Kustomizations(self.repository)
        self.applications = Applications(self.repository)
        self._literal = literal
        self._is_included = cache(lambda file: bool(self.kustomizations.including(path_of(file))))
        self._is_chart = cache(lambda folder: is_file(folder / "Chart.yaml"))

    def contents(self, file: Input) -> Iterator[Document | Patch | PassedOver | InputError]:
        if isinstance(file, BuiltInput):
            yield from file.documents()
            return
        path = path_of(file)
        role = "" if file.is_standard_input else self._role(file, path)
        if role in (_HELM_TEMPLATE, kustomize.CONTENT):
            yield PassedOver(role)
            return
        for each in file.documents():
            if isinstance(each, InputError):
                reason = self._why_it_need_not_parse(file, Path(path))
                yield PassedOver(reason) if reason else each
            elif role == kustomize.PATCH or (
                not role
                and ("patches" in path or _mentions_a_directive(each.source))
                and self._is_stray_patch(file, each)
            ):
                yield from with_nested(Patch(each, self._targets(path)))
            elif configures_kustomize(each):
                yield PassedOver(kustomize.CONFIGURATION, each)
                yield from inline_patches(each)
            elif role not in ("", kustomize.RESOURCE):
                yield PassedOver(role, each)
            else:
                reread = with_annotations_as_text(with_words_as_text(each))
                yield reread if reread is not each and self.is_read_by_kustomize(file) else each
                if is_flux_kustomization(each.data):
                    yield from inline_patches(each.child("spec"))
                for settings in kustomize_settings_of(each):
                    yield from inline_patches(settings)

    def _targets(self, path: str) -> list[JsonObject]:
        uses = self.kustomizations.references_to(path)
        entries = [value_at(each.kustomization.data, each.place[:2]) for each in uses]
        entries = entries or self.applications.patch_entries.get(path, [])
        return [target for entry in entries for target in targets_of(entry)]

    def _is_stray_patch(self, file: Input, document: Document) -> bool:
        """Whether its folder or a key like `$patch` gives away a patch that nothing names."""
        if file.is_standard_input or self._literal or identify(document.data) is None:
            return False
        path, repository = path_of(file), self.repository
        is_among_patches = (
            repository.has_a_top
            and "patches" in parts_below(Path(repository.root), Path(path))
            and not (configures_kustomize(document) or self._flux_building(path))
        )
        return is_among_patches or _has_a_directive(document.data)

    def is_a_resource(self, file: Input) -> bool:
        is_a_file = not (file.is_standard_input or isinstance(file, BuiltInput))
        return is_a_file and self._is_included(file)

    def is_read_by_kustomize(self, file: Input) -> bool:
        """Whether a kustomization lists a file, or Flux writes one that does."""
        if self._literal or file.is_standard_input or isinstance(file, BuiltInput):
            return False
        return self.is_a_resource(file) or bool(self._flux_building(path_of(file)))

    def _flux_building(self, path: str) -> list[Document]:
        """Return the Flux Kustomizations whose folder holds a file, or builds it."""
        builders, has_one = self.kustomizations.building(path), self.kustomizations.files
        above = (folder for held in builders or [path] for folder in folders_above(held))
        folders = builders.union(folder for folder in above if folder not in has_one)
        return [each for folder in folders for each in self._flux_by_folder.get(folder, ())]

    @cached_property
    def _flux_by_folder(self) -> dict[str, list[Document]]:
        by_folder = defaultdict(list)
        for each in self.flux_kustomizations:
            path = each.data["spec"].get("path")
            # The top is also the path of most Kustomizations of other repositories.
            if isinstance(path, str) and not is_top(path):
                by_folder[joined(self.repository.root, path)].append(each)
        return by_folder

    @cached_property
    def flux_kustomizations(self) -> list[Document]:
        files = self.repository.mentioning(FLUX_GROUP)
        documents = (each for path in files for each in self.repository.documents(path))
        return [each for each in documents if is_flux_kustomization(each.data)]

    def replaces_namespace(self, file: Input, identity: Identity, error: Violation) -> bool:
        """Whether the error is in a namespace, or a Namespace's name, that a build overwrites."""
        key = "name" if identity.qualified_kind == "Namespace" else "namespace"
        is_about_it = error.path.parts == ("metadata", key) and error.reason is Reason.INVALID
        if not is_about_it or isinstance(file, BuiltInput):
            return False
        path = path_of(file)
        folders = self._builders(path)
        by_argo = (
            each for folder in folders for each in self.applications.settings.get(folder, ())
        )
        settings = chain(filter(None, map(self.kustomizations.at, folders)), by_argo)
        return any(each.data.get("namespace") for each in settings) or any(
            each.data["spec"].get("targetNamespace") for each in self._flux_building(path)
        )

    def _builders(self, path: str) -> set[str]:
        """Return the kustomizations that build a file, or would if it were not commented out."""
        folder, kustomizations = folder_of(path), self.kustomizations
        if not kustomizations.including(path) and folder in kustomizations.files:
            return {folder} | kustomizations.building(folder)
        return kustomizations.building(path)

    def why_left_to_a_patch(
        self, file: Input, identity: Identity, data: JsonObject, error: Violation
    ) -> str:
        """Return the reason to think that a patch mends an error, or nothing."""
        if isinstance(file, BuiltInput) and file.is_final:
            return ""
        is_built = isinstance(file, BuiltInput)
        builders = None if is_built else self._builders(path_of(file))
        if origin := self._patched_fields.patch_that_mends(builders, identity, data, error):
            return f"{origin} patches this field; --render checks the result"
        if error.reason is not Reason.REQUIRED:
            return ""
        if not is_built and self.kustomizations.lies_among_patches(path_of(file)):
            return "nothing uses this file, and those beside it are patches"
        folders = {folder_of(path_of(file))} if builders is None else builders
        if folders and all(map(self._is_a_spare_base, folders)):
            origin = self._patched_fields.patch_for_its_kind(identity, data, error)
        return origin and f"no overlay uses this base; {origin} gives another this field"

    def _is_a_spare_base(self, folder: str) -> bool:
        """Whether a folder is among the bases, and neither Flux nor Argo CD is told to build it."""
        parts = parts_below(Path(self.repository.root), Path(folder, "any"))[:-1]
        if _BASES.isdisjoint(parts):
            return False
        wildcards = ("/".join((*parts[:at], "*")) for at in range(1, len(parts)))
        return self._deployers_paths.isdisjoint(("/".join(parts), *wildcards))

    @cached_property
    def _deployers_paths(self) -> set[str]:
        """Every word in the files of Flux and Argo CD, and what follows each slash in it."""
        files = chain(*map(self.repository.mentioning, (FLUX_GROUP, ARGO_GROUP)))
        words = {word for path in files for word in re.findall(_PATH, self.repository.text(path))}
        paths = (word.removesuffix("/").replace("**", "*") for word in words)
        steps = (path.split("/")[-_MOST_STEPS:] for path in paths)
        return {"/".join(each[at:]) for each in steps for at in range(len(each))}

    @cached_property
    def _patched_fields(self) -> "PatchedFields":
        """Read only once an object has been refused."""
        from upgradegate._commands.validate.patched_fields import PatchedFields

        return PatchedFields(
            self.repository, self.kustomizations, self.flux_kustomizations, self.applications
        )

    def chart_of_template(self, path: str) -> str:
        """Return the folder of the chart that has a file among its templates, or nothing."""
        above = Path(path).parents if "templates" in path else ()
        charts = (folder.parent for folder in above if folder.name == "templates")
        return str(next(filter(self._is_chart, charts), ""))

    def _role(self, file: Input, path: str) -> str:
        if self.chart_of_template(path) and "{{" in text_of(file):
            return _HELM_TEMPLATE
        if path.rpartition(os.sep)[2].startswith("values") and self._is_chart(Path(path).parent):
            return kustomize.HELM_VALUES
        if role := self.kustomizations.role_of(path):
            return role
        return kustomize.PATCH if self._is_argos_patch(path) else ""

    def _is_argos_patch(self, path: str) -> bool:
        # Kustomize loads a patch only from below its folder, which spares most files the search.
        is_below = not self.kustomizations.files.keys().isdisjoint(folders_above(path))
        return is_below and path in self.applications.patch_entries

    def _why_it_need_not_parse(self, file: Input, path: Path) -> str:
        """Return the reason to skip a file that does not parse, or "".

        One that may be a broken manifest has no excuse, nor has one named outside a repository.
        """
        if not file.piped and self.repository.text(str(path)).startswith(GIT_CRYPT):
            return "encrypted with git-crypt"
        if file.is_named and not self.repository.has_a_top:
            return ""
        text = text_of(file)
        may_be_an_object = "apiVersion" in text or ("kind" in text and "metadata" in text)
        if "{{" in text or "{%" in text:
            if any(map(self._is_chart, path.parents)) and "{{" in text:
                return _HELM_TEMPLATE
            top = Path(self.repository.root) if self.repository.has_a_top else file.given
            folders = file.given.name, *parts_below(top, path)
            if "templates" in folders or not may_be_an_object:
                return "another tool's template"
        is_json = path.suffix.lower() == ".json"
        return "another tool's JSON" if is_json and text and not may_be_an_object else ""


@lru_cache(maxsize=1)
def _mentions_a_directive(source: Source) -> bool:
    """Search a file's text once, and not for each of its documents."""
    return any(word in source.text for word in DIRECTIVES)


def _has_a_directive(value: object) -> bool:
    if isinstance(value, dict):
        # A CRD's schema, or a chart's values, may name one.
        inner = (item for key, item in value.items() if key not in ("values", "versions"))
        return any(map(is_patch_directive, value)) or any(map(_has_a_directive, inner))
    return isinstance(value, list) and any(map(_has_a_directive, value))


def text_of(file: Input) -> str:
    try:
        return file.source().text
    except InputError:
        return ""
