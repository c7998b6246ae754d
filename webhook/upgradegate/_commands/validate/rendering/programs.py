"""Running Kustomize, Flux and Helm so that they reach no network, no cluster and no plugin."""

import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from upgradegate._commands.control_plane.workspace import scratch_folder
from upgradegate._kube.files import InputError

_SECONDS = 300
_SHIM_BYTES = 1000
# No such port exists, so a request that the staged files still ask for fails before it connects.
_NO_PROXY = "http://127.0.0.1:99999"
_TRIED_TO_FETCH = ("proxyconnect", "no 'git' program", '"git": executable file not found')
_printed: dict[bytes, str] = {}
_shared_folders: list[Path] = []


class NotBuilt(Exception):
    """A build that cannot be made here, through no fault of its files. It says what that leaves."""


class BuildError(Exception):
    """A program's complaint about the files."""


def find(*names: str) -> str:
    """Return the path of the first of some programs that is installed. Raises InputError."""
    found = (shutil.which(name, path=folder) for name in names for folder in os.get_exec_path())
    for path in filter(None, found):
        if program := _behind_any_shim(Path(path).absolute(), Path.cwd()):
            return program
    raise InputError(" or ".join(names), "not installed, and these files need it")


def working(name: str) -> str:
    """Return the path of a program that another will start. Raises InputError."""
    run({}, program := find(name), "--help")
    return program


def _behind_any_shim(path: Path, folder: Path) -> str:
    """A shim needs the home and the working folder that builds go without."""
    target = path.resolve()
    if target.name == "mise":
        return _chosen_by(str(target), path.name, folder)
    if path.parent.name == "shims" and b"asdf" in content_of(str(path))[:_SHIM_BYTES]:
        return _chosen_by("asdf", path.name, folder)
    return str(path)


@cache
def _chosen_by(manager: str, name: str, folder: Path) -> str:
    """Return the program that a version manager would run in a folder, or nothing."""
    try:
        done = subprocess.run(
            [manager, "which", name],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise InputError(name, f"is a shim, and `{manager} which {name}` fails: {error}") from None
    return "" if done.returncode else os.fsdecode(done.stdout.strip())


def content_of(path: str) -> bytes:
    """Return a file's bytes. Raises BuildError."""
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise BuildError(f"cannot read {os.path.relpath(path)}: {error.strerror}") from None


@contextmanager
def sharing_a_folder() -> Iterator[None]:
    """Keep the copies of many runs in one scratch folder, since each of those costs a process."""
    with scratch_folder() as folder:
        _shared_folders.append(folder)
        try:
            yield
        finally:
            _shared_folders.pop()


def run(files: Mapping[str, bytes], *command: str) -> str:
    """Return what a program prints in a folder of some files.

    Raises BuildError, NotBuilt, or InputError if the program does not start.
    Two clusters, or two commits, often need the same build, which is then made once.
    """
    digest = sha256(repr(command).encode())
    for name, content in files.items():
        digest.update(repr((name, len(content))).encode() + content)
    if (key := digest.digest()) not in _printed:
        shared = _shared_folders[-1] if _shared_folders else None
        with TemporaryDirectory(dir=shared) if shared else scratch_folder() as scratch:
            home, stage = Path(scratch, "home"), Path(scratch, "stage")
            home.mkdir()
            stage.mkdir()
            _write(files, stage)
            try:
                _printed[key] = _run_in(stage, home, command)
            except (BuildError, NotBuilt):
                _require_it_runs(home, command[0])
                raise
    return _printed[key]


def _write(files: Mapping[str, bytes], stage: Path) -> None:
    """Raises BuildError. A name may come from the files, as that of a chart's dependency does."""
    for name, content in files.items():
        path = Path(os.path.normpath(stage / name))
        if stage not in path.parents or "\0" in name:
            raise BuildError(f"{name!r} is no name for a file")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        except OSError as error:
            raise BuildError(f"cannot copy {name}: {error.strerror}") from None


def _require_it_runs(home: Path, program: str) -> None:
    """A wrapper may fail with no home, which is no fault of the files."""
    try:
        _run_in(home, home, [program, "--help"])
    except (BuildError, NotBuilt) as error:
        raise InputError(program, f"does not start with an empty HOME and PATH: {error}") from None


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
    except ValueError as error:
        raise BuildError(f"{name} cannot be given an argument: {error}") from None
    except OSError as error:
        raise InputError(command[0], f"does not start: {error.strerror}") from None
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
