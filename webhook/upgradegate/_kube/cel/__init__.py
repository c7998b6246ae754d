"""The Common Expression Language, as Kubernetes configures it."""

from upgradegate._kube.cel.calls import HostFunction
from upgradegate._kube.cel.errors import CompileError, EvaluationError
from upgradegate._kube.cel.program import Program

__all__ = ["CompileError", "EvaluationError", "HostFunction", "Program"]
