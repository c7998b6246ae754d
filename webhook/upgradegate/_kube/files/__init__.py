"""YAML and JSON files as plain data, read the way kubectl reads them, with positions."""

from upgradegate._kube.files.document import Document, expand_lists
from upgradegate._kube.files.folders import (
    MANIFEST_SUFFIXES,
    PROJECT_FILE,
    SUITE_SUFFIXES,
    Glob,
    absolute,
    find_manifests,
    find_project,
    is_file,
    is_folder,
    parts_below,
)
from upgradegate._kube.files.reading import (
    iter_documents,
    iter_manifests,
    read_file,
    read_text,
)
from upgradegate._kube.files.remembering import cache_with_errors
from upgradegate._kube.files.scalars import DATE, OLD_BOOLEANS, plain_scalar
from upgradegate._kube.files.selecting import documents_mentioning
from upgradegate._kube.files.source import (
    MAX_DEPTH,
    MAX_FILE_BYTES,
    STANDARD_INPUT,
    START,
    InputError,
    Position,
    Source,
    is_url,
)
from upgradegate._kube.files.spelling import closest, did_you_mean
from upgradegate._kube.files.syntax_hints import NO_BREAK_SPACE, NO_BREAK_SPACE_HINT
from upgradegate._kube.files.writing import dump_yaml, dump_yaml_line
from upgradegate._kube.files.yaml_data import TOO_DEEP
