"""Results in each output format. A format is a module with `render(run) -> Iterator[str]`."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any

import click

from upgradegate._commands.findings import CheckResult
from upgradegate._commands.reporters.finding_text import line_start, repeat_lines
from upgradegate._commands.reporters.ranking import harm_rank
from upgradegate._commands.reporters.totals import NOTHING_CHECKED, Run
from upgradegate._kube.files import InputError
from upgradegate._kube.text import JSON_BRACKET, without_ci_commands

FORMATS = ("text", "json", "junit", "github", "sarif")
_BRACKETS = {"json": JSON_BRACKET, "sarif": JSON_BRACKET, "junit": "&#91;"}


def report(
    results: Iterable[CheckResult], output_format: str, *, to_stderr: bool = False, **settings: Any
) -> int:
    """Print results as they arrive, then their totals; return the exit code. See `Run`."""
    run = Run(results, **settings)
    for text in import_module(f"{__name__}.{output_format}").render(run):
        echo(without_ci_commands(text, _BRACKETS.get(output_format, r"\x5b")), to_stderr=to_stderr)
    if run.alarm and output_format not in ("text", "github"):
        echo(f"{run.alarm}: {NOTHING_CHECKED}", to_stderr=True)
    return run.exit_code


def echo(line: str | bytes, *, to_stderr: bool = False) -> None:
    """Print a line.

    Characters that the locale lacks are spelt out. A full disk exits with 2, not with 1.
    """
    try:
        click.echo(line, err=to_stderr)
    except UnicodeEncodeError:
        echo(str(line).encode("ascii", "backslashreplace").decode(), to_stderr=to_stderr)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError("<stdout>", f"cannot write the report: {error.strerror}") from error
