"""Running Kustomize, Flux and Helm so that they reach no network, no cluster and no plugin."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

_SECONDS = 300
# No such port exists, so a request that the staged files still ask for fails before it connects.
_NO_PROXY = "http://127.0.0.1:99999"
_TRIED_TO_FETCH = ("proxyconnect", "no 'git' program", '"git": executable file not found')


class NotBuilt(Exception):
    """A build that cannot be made here, through no fault of its files. It says what that leaves."""


class BuildError(Exception):
    """A program's complaint about the files."""


def find(*names: str) -> str:
    """Return the path of the first of some programs that is installed. Raises NotBuilt."""
    for path in filter(None, map(shutil.which, names)):
        return str(Path(path).absolute())
    raise NotBuilt(f"what needs {' or '.join(names)}, which is not installed")


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with TemporaryDirectory(prefix="upgradegate-") as name:
        yield Path(name).resolve()


def run(scratch: Path, *command: str | Path) -> str:
    """Return what a program prints. Raises BuildError or NotBuilt.

    It gets an empty home and no PATH, and so no kubeconfig, no Helm plugins and no git.
    """
    home = scratch / "home"
    home.mkdir(exist_ok=True)
    environment = dict.fromkeys(("HOME", "PATH", "TMPDIR"), str(home))
    environment |= dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), _NO_PROXY)
    name = Path(command[0]).name
    try:
        done = subprocess.run(
            command,
            cwd=home,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise BuildError(f"{name} did not finish in {_SECONDS} seconds") from None
    except OSError as error:
        raise NotBuilt(f"what needs {name}, which cannot be run: {error.strerror}") from None
    if not done.returncode:
        return done.stdout.decode(errors="replace")
    complaint = done.stderr.decode(errors="replace")
    if any(sign in complaint for sign in _TRIED_TO_FETCH):
        raise NotBuilt("builds that need the network")
    lines = (line.strip() for line in complaint.splitlines())
    kept = (line for line in lines if line and not line.startswith(("# Warning", "Use --debug")))
    text = " ".join(kept).removeprefix("✗ ").removeprefix("error: ").removeprefix("Error: ")
    raise BuildError(text or f"{name} ended with the status {done.returncode}")
