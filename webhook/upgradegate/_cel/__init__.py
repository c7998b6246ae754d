"""The Common Expression Language, as Kubernetes configures it."""

from upgradegate._cel.errors import CompileError, EvaluationError

__all__ = ["CompileError", "EvaluationError"]
