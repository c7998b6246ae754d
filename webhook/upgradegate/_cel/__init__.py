"""The Common Expression Language, as Kubernetes configures it."""

from upgradegate._cel.errors import CompileError, EvaluationError
from upgradegate._cel.program import Program, compile_expression

__all__ = ["CompileError", "EvaluationError", "Program", "compile_expression"]
