"""Results in each output format. A format is a module with `render(run) -> Iterator[str]`."""

from collections.abc import Iterable
from importlib import import_module

import click

from upgradegate._cli.reporters.run import Run
from upgradegate._findings import Result

FORMATS = ("text", "json", "junit", "github", "sarif")


def report(results: Iterable[Result], output_format: str, *, to_stderr: bool = False) -> int:
    """Print results as they arrive, then their totals. Returns the exit code."""
    run = Run(results)
    for text in import_module(f"{__name__}.{output_format}").render(run):
        click.echo(text, err=to_stderr)
    return run.exit_code
