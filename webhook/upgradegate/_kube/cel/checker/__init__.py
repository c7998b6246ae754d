"""Type checking, with the declarations and the refusals of kube-apiserver."""

from collections.abc import Mapping

from upgradegate._kube.cel.checker.inference import Checked, infer
from upgradegate._kube.cel.checker.literals import literal_issues
from upgradegate._kube.cel.checker.types import Type
from upgradegate._kube.cel.errors import CompileError
from upgradegate._kube.cel.features import CelFeatures
from upgradegate._kube.cel.parser import TOO_DEEP, parse

__all__ = ["Checked", "check"]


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
