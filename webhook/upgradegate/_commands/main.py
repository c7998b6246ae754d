"""The `upgradegate` command."""

import atexit
import gc
from importlib import import_module

import click

from upgradegate._commands.processes import WorkerLost
from upgradegate._kube.files import InputError
from upgradegate._kube.text import loggable

_SINGLE_MODULES = ("serve", "reconcile", "release", "certs")
_SHORT_LIVED = ("validate", "test", "generate", "lint", "diff")
_COMMANDS = (*_SINGLE_MODULES, *_SHORT_LIVED, "check", "status", "doctor")
# As a shell reports SIGINT. click would exit with 1, which here means a finding.
_INTERRUPTED = 130


def _collect_garbage_less_often() -> None:
    """Tune the garbage collector for a short run.

    Scanning modules and parsed files finds no garbage, and takes a fifth of a short run.
    """
    gc.set_threshold(50_000, 50)
    atexit.register(gc.freeze)


class _CannotFinish(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    """Imports a command when it is called, so that `validate` never pays for Flask."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        if cmd_name in _SHORT_LIVED:
            _collect_garbage_less_often()
        module = cmd_name if cmd_name in _SINGLE_MODULES else f"{cmd_name}.command"
        command: click.Command = getattr(import_module(f"{__package__}.{module}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except (InputError, WorkerLost) as error:
            raise _CannotFinish(loggable(str(error))) from error
        except MemoryError:
            raise _CannotFinish("memory ran out, so the run is incomplete") from None
        except click.ClickException as error:
            # It may quote a file's name.
            error.message = loggable(error.message)  # type: ignore[misc]
            raise
        except KeyboardInterrupt:
            raise click.exceptions.Exit(_INTERRUPTED) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="upgradegate")
def main() -> None:
    """Keep Kubernetes upgrades from overlapping, and test CRDs without a cluster."""
