"""A repository as it is: which of its files hold objects, and which only lead to some."""

import os
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from upgradegate._commands.findings import CheckResult, Status
from upgradegate._commands.manifests import Identity, Input, identify, skipped
from upgradegate._commands.validate import kustomize
from upgradegate._commands.validate.kustomize import Kustomizations, configures_kustomize
from upgradegate._kube.files import Document, InputError, absolute, is_file, parts_below
from upgradegate._kube.objects import JsonObject, value_at
from upgradegate._schema.errors import Reason, Violation

if TYPE_CHECKING:
    from upgradegate._commands.validate.patched_fields import PatchedFields

_HELM_TEMPLATE = "a Helm template"
_FLUX_KUSTOMIZATION = "kustomize.toolkit.fluxcd.io"


class PassedOver(NamedTuple):
    """A document, or a whole file, that no server sees in this form."""

    reason: str
    document: Document | None = None

    def result(self, file: Input) -> CheckResult:
        if self.document is None:
            return CheckResult(file.name, "", Status.SKIPPED, skip_reason=self.reason)
        return skipped(self.document, str(identify(self.document.data) or ""), self.reason)


def is_local_config(data: JsonObject) -> bool:
    """Whether an object is marked for Kustomize and kpt to leave out of their output."""
    match data:
        case {"metadata": {"annotations": {"config.kubernetes.io/local-config": "true" | True}}}:
            return True
    return False


class Tree:
    """The repository around some files.

    It looks above the files too, since a hook or a pull request may name only a few.
    """

    def __init__(self, files: Sequence[Input]) -> None:
        self._files = [file for file in files if not file.is_standard_input]
        self._is_chart = cache(lambda folder: is_file(folder / "Chart.yaml"))
        self._kustomization_files = self._find_kustomization_files()
        self._kustomizations = Kustomizations(
            (str(path.parent), document.data)
            for path, file in self._kustomization_files.items()
            for document in file.documents()
            if isinstance(document, Document) and configures_kustomize(document)
        )

    def contents(self, file: Input) -> Iterator[Document | PassedOver | InputError]:
        path = absolute(Path(file.name))
        role = "" if file.is_standard_input else self._role(file, path)
        if role in (_HELM_TEMPLATE, kustomize.CONTENT):
            yield PassedOver(role)
            return
        for each in file.documents():
            if isinstance(each, InputError):
                reason = self._why_it_need_not_parse(file, path)
                yield PassedOver(reason) if reason else each
            elif role or configures_kustomize(each):
                yield PassedOver(role or kustomize.CONFIGURATION, each)
            else:
                yield each

    def is_patch(self, file: Input) -> bool:
        return self._kustomizations.role_of(_key(file)) == kustomize.PATCH

    def is_a_resource(self, file: Input) -> bool:
        return self._kustomizations.include(_key(file))

    def replaces_namespace(self, file: Input, identity: Identity, error: Violation) -> bool:
        """Whether the error is in a namespace, or a Namespace's name, that Kustomize overwrites."""
        key = "name" if identity.qualified_kind == "Namespace" else "namespace"
        is_about_it = error.path.parts == ("metadata", key) and error.reason is Reason.INVALID
        return is_about_it and self._kustomizations.set_the_namespace_of(_key(file))

    def patch_that_mends(
        self, file: Input, identity: Identity, data: JsonObject, error: Violation
    ) -> str:
        builders = self._kustomizations.building(_key(file))
        return self._patched_fields.patch_that_mends(builders, identity, data, error)

    @cached_property
    def _patched_fields(self) -> "PatchedFields":
        """Read only once an object has been refused."""
        from upgradegate._commands.validate.patched_fields import PatchedFields

        patched = PatchedFields()
        for path, file in self._kustomization_files.items():
            folder = str(path.parent)
            patched.add(file.name, folder, self._kustomizations.by_folder.get(folder))
        for file in self._files:
            for each in file.documents(containing=_FLUX_KUSTOMIZATION):
                data = each.data if isinstance(each, Document) else None
                if (identity := identify(data)) and identity.group == _FLUX_KUSTOMIZATION:
                    patched.add(file.name, "", value_at(data, ["spec"]))
        return patched

    def _find_kustomization_files(self) -> dict[Path, Input]:
        named_so = (file for file in self._files if file.name.endswith(kustomize.FILE_NAMES))
        paths = {absolute(Path(file.name)): file for file in named_so}
        given = {path: file for path, file in paths.items() if path.name in kustomize.FILE_NAMES}
        around = {}
        seen: set[Path] = set()
        for name in dict.fromkeys(os.path.dirname(file.name) for file in self._files):  # noqa: PTH120
            for folder in _up_to_the_repository(absolute(Path(name))):
                if folder in seen:
                    break
                seen.add(folder)
                for path in filter(is_file, map(folder.joinpath, kustomize.FILE_NAMES)):
                    around[path] = Input(os.path.relpath(path), path)
        return around | given

    def _role(self, file: Input, path: Path) -> str:
        if "templates" in path.parts:
            charts = (folder.parent for folder in path.parents if folder.name == "templates")
            if any(map(self._is_chart, charts)) and "{{" in _text(file):
                return _HELM_TEMPLATE
        if path.name.startswith("values") and self._is_chart(path.parent):
            return kustomize.HELM_VALUES
        return self._kustomizations.role_of(str(path))

    def _why_it_need_not_parse(self, file: Input, path: Path) -> str:
        """Return the reason to skip a file that does not parse, or "".

        A file that was named, or that may be a broken manifest, has no excuse.
        """
        if file.is_named:
            return ""
        text = _text(file)
        may_be_an_object = "apiVersion" in text or ("kind" in text and "metadata" in text)
        if "{{" in text or "{%" in text:
            if any(map(self._is_chart, path.parents)) and "{{" in text:
                return _HELM_TEMPLATE
            folders = file.given.name, *parts_below(file.given, path)
            if "templates" in folders or not may_be_an_object:
                return "another tool's template"
        is_json = path.suffix.lower() == ".json"
        return "another tool's JSON" if is_json and text and not may_be_an_object else ""


def _key(file: Input) -> str:
    return str(absolute(Path(file.name)))


def _up_to_the_repository(folder: Path) -> Iterator[Path]:
    for each in (folder, *folder.parents):
        yield each
        if os.path.lexists(each / ".git"):
            return


def _text(file: Input) -> str:
    try:
        return file.source().text
    except InputError:
        return ""
