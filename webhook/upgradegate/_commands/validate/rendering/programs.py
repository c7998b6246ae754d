"""Running Kustomize, Flux and Helm so that they reach no network, no cluster and no plugin."""

import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

_SECONDS = 300
# No such port exists, so a request that the staged files still ask for fails before it connects.
_NO_PROXY = "http://127.0.0.1:99999"
_TRIED_TO_FETCH = ("proxyconnect", "no 'git' program", '"git": executable file not found')
_printed: dict[bytes, str] = {}


class NotBuilt(Exception):
    """A build that cannot be made here, through no fault of its files. It says what that leaves."""


class BuildError(Exception):
    """A program's complaint about the files."""


def find(*names: str) -> str:
    """Return the path of the first of some programs that is installed. Raises NotBuilt."""
    for path in filter(None, map(shutil.which, names)):
        return str(Path(path).absolute())
    raise NotBuilt(f"what needs {' or '.join(names)}, which is not installed")


def content_of(path: str) -> bytes:
    """Return a file's bytes. Raises BuildError."""
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise BuildError(f"cannot read {os.path.relpath(path)}: {error.strerror}") from None


def run(files: Mapping[str, bytes], *command: str) -> str:
    """Return what a program prints in a folder of some files. Raises BuildError or NotBuilt.

    Two clusters, or two commits, often need the same build, which is then made once.
    """
    digest = sha256(repr(command).encode())
    for name, content in files.items():
        digest.update(repr((name, len(content))).encode() + content)
    if (key := digest.digest()) not in _printed:
        with TemporaryDirectory(prefix="upgradegate-") as scratch:
            home, stage = (Path(scratch, name).resolve() for name in ("home", "stage"))
            home.mkdir()
            stage.mkdir()
            for name, content in files.items():
                (stage / name).parent.mkdir(parents=True, exist_ok=True)
                (stage / name).write_bytes(content)
            try:
                _printed[key] = _run_in(stage, home, command)
            except BuildError:
                _require_it_runs(home, command[0])
                raise
    return _printed[key]


def _require_it_runs(home: Path, program: str) -> None:
    """A version manager's shim fails with no home, which is no fault of the files."""
    try:
        _run_in(home, home, [program, "--help"])
    except BuildError:
        name = Path(program).name
        raise NotBuilt(f"what needs {name}, which does not run without HOME and PATH") from None


def _run_in(stage: Path, home: Path, command: Sequence[str]) -> str:
    """With an empty home and PATH, a program has no kubeconfig, no Helm plugins and no git."""
    environment = dict.fromkeys(("HOME", "PATH", "TMPDIR"), str(home))
    environment |= dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), _NO_PROXY)
    # Each run is short, and would spend much of it collecting garbage.
    environment["GOGC"] = "400"
    name = Path(command[0]).name
    try:
        done = subprocess.run(
            command,
            cwd=stage,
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
    complaint = (
        done.stderr.decode(errors="replace").replace(f"{stage}/", "").replace(str(stage), ".")
    )
    if any(sign in complaint for sign in _TRIED_TO_FETCH):
        raise NotBuilt("builds that need the network")
    if "\ngoroutine " in complaint:
        raise NotBuilt(f"builds on which {name} crashes")
    lines = (line.strip() for line in complaint.splitlines())
    kept = (line for line in lines if line and not line.startswith(("# Warning", "Use --debug")))
    text = " ".join(kept).removeprefix("✗ ").removeprefix("error: ").removeprefix("Error: ")
    raise BuildError(text or f"{name} ended with the status {done.returncode}")
