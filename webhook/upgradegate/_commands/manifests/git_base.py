"""The manifests of an earlier commit, read from git with no checkout."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from upgradegate._commands.manifests.inputs import Input
from upgradegate._kube.files import MANIFEST_SUFFIXES, MAX_FILE_BYTES, InputError, Source, is_folder

_NO_COMMIT = "git knows no commit by this name; a shallow clone must fetch it first"


def files_at(ref: str, paths: Sequence[Path], files: Sequence[Input]) -> list[Input]:
    """The earlier text of `files`, and of any other manifest that has changed or gone since.

    An object may have moved from one of those. Raises InputError.
    """
    try:
        root = _repository_of(paths)
        # A hook runs before a repository's first commit too, when everything is new.
        if ref == "HEAD" and _git(root, "rev-parse", "--verify", "HEAD").returncode:
            return []
        found = _git(root, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
        # `^main` is answered as `^` and an id.
        if not found.stdout.strip().isalnum() or found.returncode:
            raise InputError(f"--base {ref}", _NO_COMMIT)
        wanted = {os.path.realpath(file.name) for file in files}
        return list(_read_commit(root, found.stdout.strip().decode(), ref, wanted))
    except OSError as error:
        raise InputError(f"--base {ref}", f"cannot run git: {error.strerror}") from error


def _repository_of(paths: Sequence[Path]) -> Path:
    start = next(each for each in (paths[0], *paths[0].parents) if is_folder(each))
    root = Path(os.fsdecode(_output(start, "rev-parse", "--show-toplevel").removesuffix(b"\n")))
    for path in paths:
        if not Path(os.path.realpath(path)).is_relative_to(root):
            raise InputError(str(path), f"--base needs every path inside the repository {root}")
    return root


def _read_commit(root: Path, commit: str, ref: str, wanted: set[str]) -> Iterator[Input]:
    listing = _output(root, "ls-tree", "-r", "-z", "--long", "--full-tree", commit)
    pipe = subprocess.PIPE
    with subprocess.Popen(
        ["git", "cat-file", "--batch"], cwd=root, env=_environment(), stdin=pipe, stdout=pipe
    ) as git:
        assert git.stdin and git.stdout
        for entry in listing.split(b"\0")[:-1]:
            details, _, raw_name = entry.partition(b"\t")
            mode, _, blob, size = details.split()
            path = root / (name := os.fsdecode(raw_name))
            is_wanted = str(path) in wanted
            is_manifest = name.lower().endswith(MANIFEST_SUFFIXES)
            # Other modes are links and submodules.
            if not mode.startswith(b"100") or not (is_wanted or is_manifest):
                continue
            if not size.isdigit():
                raise InputError(f"{ref}:{name}", "git does not have this file's content")
            if int(size) > MAX_FILE_BYTES:
                continue
            git.stdin.write(blob + b"\n")
            git.stdin.flush()
            git.stdout.readline()
            content = git.stdout.read(int(size) + 1)[:-1]
            if len(content) != int(size):
                raise InputError(f"{ref}:{name}", "git stopped before the end of this file")
            # A file that could not be read then had no objects, and may be mended by now.
            with suppress(InputError):
                if is_wanted or not _still_holds(path, content):
                    source = Source.from_bytes(content, f"{ref}:{name}")
                    yield Input(str(path), path, source)


def _still_holds(path: Path, content: bytes) -> bool:
    try:
        return path.stat().st_size == len(content) and path.read_bytes() == content
    except OSError:
        return False


def _output(folder: Path, *arguments: str) -> bytes:
    done = _git(folder, *arguments)
    if done.returncode:
        complaint = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise InputError(str(folder), f"--base needs a git repository, and git says: {complaint}")
    return done.stdout


def _git(folder: Path, *arguments: str) -> "subprocess.CompletedProcess[bytes]":
    return subprocess.run(["git", *arguments], cwd=folder, env=_environment(), capture_output=True)


def _environment() -> dict[str, str]:
    """Return the environment for git.

    A hook runs with GIT_DIR set, which would make any folder the top of the repository.
    """
    return {name: value for name, value in os.environ.items() if name != "GIT_DIR"}
