"""Where a catalogue keeps a kind's schema: kubeconform's and flux-schema's templates.

A folder may have `GROUP/kind_VERSION.json`, kubeconform's `master-standalone-strict/` layout, or
`kind_VERSION.json`. In a template, the release is tried as `v1.N.0` and `master`, with `-strict`
and without. `default` adds nothing, as built-in kinds need no schema.
"""

import os
import re
from itertools import product
from pathlib import Path
from typing import NamedTuple, Self
from urllib.parse import unquote, urlsplit

from upgradegate._kube.files import Source, did_you_mean, is_url
from upgradegate._kube.files.downloads import NotFound, download, require_no_password
from upgradegate._kube.releases import KubeVersion

# To kubeconform, its catalogue of built-in kinds. We have those already.
DEFAULT = "default"
_VARIABLE = re.compile(r"\{\{-?\s*\.(\w+)\s*-?\}\}")
_FOLDER_LAYOUTS = (
    "{{.Group}}/{{.Kind}}_{{.Version}}.json",
    "{{.NormalizedKubernetesVersion}}-standalone{{.StrictSuffix}}/{{.Kind}}{{.KindSuffix}}.json",
    "{{.Kind}}_{{.Version}}.json",
)
# Only such a name goes into a path, so a manifest cannot lead out of the location.
_TYPE_NAME = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)*/[a-z0-9-]+ [a-z0-9-]+")


def _variables(api_version: str, kind: str, release: str, strictness: str) -> dict[str, str]:
    group, _, version = api_version.partition("/")
    prefix = group.partition(".")[0]
    return {
        "Group": group,
        "GroupPrefix": prefix,
        "Kind": kind,
        "KindSuffix": f"-{prefix}-{version}",
        "NormalizedKubernetesVersion": release,
        "ResourceAPIVersion": version,
        "ResourceKind": kind,
        "StrictSuffix": strictness,
        "Version": version,
    }


class Location(NamedTuple):
    folder: str
    """A path or a URL that ends in a slash. Nothing outside it is read."""
    templates: tuple[str, ...]
    query: str = ""

    @classmethod
    def parse(cls, text: str, start: Path = Path()) -> Self:
        """Read a template, a folder or `default`. Raises ValueError."""
        if text == DEFAULT:
            return cls("", ())
        known = _variables("", "", "", "")
        for name in _VARIABLE.findall(text):
            if name not in known:
                advice = did_you_mean(name, known) or f"use one of {', '.join(known)}"
                raise ValueError(f'no template has the variable "{name}": {advice}')
        if not text or "{{" in _VARIABLE.sub("", text):
            raise ValueError("a location is a folder, or a template with variables like {{.Group}}")
        text, mark, query = text.partition("?") if is_url(text) else (text, "", "")
        layouts = [""] if text.endswith(".json") else _FOLDER_LAYOUTS
        text = text if text.endswith((".json", "/")) else f"{text}/"
        fixed = text[: text.partition("{{")[0].rfind("/") + 1]
        templates = tuple(text.removeprefix(fixed) + layout for layout in layouts)
        if is_url(text):
            require_no_password(text)
            if not urlsplit(fixed).netloc:
                raise ValueError("a URL needs a host with no variable in it")
            return cls(fixed, templates, mark + query)
        if not os.path.isdir(start / fixed):  # noqa: PTH112 - Path.is_dir raises if it may not look
            raise ValueError(f'the folder "{start / fixed}" is not there')
        return cls(f"{start / fixed}/", templates)

    def names(self, api_version: str, kind: str, release: KubeVersion) -> list[str]:
        """The files that may hold a kind's schema, best first."""
        api_version, kind = api_version.lower(), kind.lower()
        if not _TYPE_NAME.fullmatch(f"{api_version} {kind}"):
            return []
        choices = product(self.templates, (f"v{release}.0", "master"), ("-strict", ""))
        filled = (_fill(each, _variables(api_version, kind, *rest)) for each, *rest in choices)
        return list(dict.fromkeys(filled))

    @property
    def uri(self) -> str:
        """What a `$ref` to another file of this location starts with."""
        return self.folder if is_url(self.folder) else "file:///catalogue/"

    def name_of(self, uri: str) -> str | None:
        """The file at a URI, unless that lies outside."""
        name = unquote(uri.removeprefix(self.uri))
        is_plain = all(re.fullmatch(r"[\w-][\w.-]*", part) for part in name.split("/"))
        return name if is_plain and uri.startswith(self.uri) else None

    def read(self, name: str) -> Source | None:
        """A file, or None if it is surely not there. Raises InputError."""
        place = self.folder + name
        if not is_url(place):
            return None if _is_absent(Path(place)) else Source.from_file(Path(place))
        try:
            return Source.from_bytes(download(place + self.query), place)
        except NotFound:
            return None


def _fill(template: str, variables: dict[str, str]) -> str:
    return _VARIABLE.sub(lambda match: variables[match[1]], template)


def _is_absent(path: Path) -> bool:
    try:
        path.lstat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
