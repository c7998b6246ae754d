"""YAML and JSON files as plain data, read the way kubectl reads them, with positions."""

from upgradegate._kube.files.document import Document, expand_lists
from upgradegate._kube.files.folders import find_manifests, is_file, is_folder
from upgradegate._kube.files.reading import iter_documents, iter_manifests, read_file, read_text
from upgradegate._kube.files.source import (
    InputError,
    Notice,
    Position,
    Source,
)
from upgradegate._kube.files.writing import dump_yaml

__all__ = [
    "Document",
    "InputError",
    "Notice",
    "Position",
    "Source",
    "dump_yaml",
    "expand_lists",
    "find_manifests",
    "is_file",
    "is_folder",
    "iter_documents",
    "iter_manifests",
    "read_file",
    "read_text",
]
