"""Type checking, with the declarations and the refusals of kube-apiserver."""

from collections.abc import Mapping

from upgradegate._kube.cel.checker.constants import literal_issues, pattern_fault, preparation_fault
from upgradegate._kube.cel.checker.inference import Checked, infer
from upgradegate._kube.cel.checker.types import (
    BOOL,
    DYN,
    ERROR,
    INT,
    NULL,
    STRING,
    TIMESTAMP,
    Type,
    is_optional,
    list_of,
    map_of,
    optional_of,
)
from upgradegate._kube.cel.errors import CompileError
from upgradegate._kube.cel.features import CelFeatures
from upgradegate._kube.cel.parser import TOO_DEEP, parse


def check(source: str, variables: Mapping[str, Type], features: CelFeatures) -> Checked:
    """Check an expression as the server checks a new one. Raises CompileError."""
    try:
        checked, issues = infer(parse(source, features), variables, features)
        issues = issues or list(literal_issues(checked, features))
    except RecursionError:
        issues = [TOO_DEEP]
    if issues:
        raise CompileError(source, issues)
    return checked
