"""The manifests of an earlier commit, read from git with no checkout.

A partial clone fetches each missing file that is asked about, even for its size. So the index
tells which files can matter, and git is asked for those together.
"""

import os
import subprocess
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from upgradegate._commands.manifests.inputs import Input
from upgradegate._kube.files import MANIFEST_SUFFIXES, MAX_FILE_BYTES, InputError, Source, is_folder

_SUBMODULE_MODE = b"160000"
_NO_COMMIT = "git knows no commit by this name; a shallow clone must fetch it first"


class EarlierFile(Input):
    """`now` is the same file today. It cannot be read if it has gone."""

    def __init__(self, path: Path, source: Source, now: Input) -> None:
        super().__init__(str(path), path, source)
        self.now = now


class _Staged(NamedTuple):
    blob: bytes
    is_left_out: bool
    """A sparse checkout has not put it on disk."""


def files_at(ref: str, paths: Sequence[Path], files: Sequence[Input]) -> list[EarlierFile]:
    """The earlier text of `files`, and of any other manifest that has changed or gone since.

    An object may have moved from one of those. Raises InputError.
    """
    try:
        root = _repository_of(paths)
        commit = _commit(root, ref)
        wanted = {os.path.realpath(file.name) for file in files}
        if not commit:
            return []
        files_then = list(_read_commit(root, commit, f"{ref}:", wanted, dict(_index(root))))
        for folder, pinned in _submodules(root, commit, wanted):
            # In a hook, git would answer for a submodule from the outer repository's index.
            prefix = f"{ref}:{folder.relative_to(root)}/"
            files_then += _read_commit(folder, pinned, prefix, wanted, {})
        return files_then
    except OSError as error:
        raise InputError(f"--base {ref}", f"cannot run git: {error.strerror}") from error


@contextmanager
def checked_out(ref: str, top: Path, wanted: Collection[str]) -> Iterator[Path]:
    """Put a commit's files in a temporary folder, with no change to the repository.

    The submodules that hold a `wanted` file come too.
    """
    from upgradegate._commands.control_plane.workspace import scratch_folder

    root = _owner_of_refs(top := top.resolve())
    wanted = set(map(os.path.realpath, wanted))
    with scratch_folder() as scratch:
        copy = scratch / "commit"
        (copy / top.relative_to(root) / ".git").mkdir(parents=True)
        if commit := _commit(root, ref):
            for folder, pinned in [(root, commit), *_submodules(root, commit, wanted)]:
                if complaint := _check_out(
                    folder, pinned, copy / folder.relative_to(root), scratch
                ):
                    raise InputError(f"--base {ref}", f"git cannot check it out: {complaint}")
        yield copy / top.relative_to(root)


def _check_out(root: Path, commit: str, into: Path, scratch: Path) -> str:
    """Return git's complaint, if it has one."""
    off = (f"core.{name}=false" for name in ("sparseCheckout", "splitIndex", "fsmonitor"))
    settings = [part for each in (*off, f"core.hooksPath={scratch}") for part in ("-c", each)]
    command = ["read-tree", "-u", "--reset", "--no-recurse-submodules", commit]
    (index := scratch / "index").unlink(missing_ok=True)
    more = {"GIT_INDEX_FILE": str(index), "GIT_LFS_SKIP_SMUDGE": "1"}
    done = _git(root, *settings, f"--work-tree={into}", *command, **more)
    return _complaint(done) if done.returncode else ""


def _submodules(root: Path, commit: str, wanted: Collection[str]) -> Iterator[tuple[Path, str]]:
    """Yield each submodule that holds a wanted file, with its commit then, outer ones first."""
    if not (root / ".gitmodules").exists():
        return
    for name, (mode, _, pinned) in _listing(root, "ls-tree", "-r", "--full-tree", commit):
        if mode != _SUBMODULE_MODE or not ((folder := root / name) / ".git").exists():
            continue
        if any(path.startswith(f"{folder}{os.sep}") for path in wanted):
            if _git(folder, "cat-file", "-e", pinned.decode()).returncode:
                cause = f"--base needs this submodule's commit {pinned.decode()}; fetch it first"
                raise InputError(os.path.relpath(folder), cause)
            yield folder, pinned.decode()
            yield from _submodules(folder, pinned.decode(), wanted)


def _commit(root: Path, ref: str) -> str:
    """Return a commit's id. A hook runs before the first commit too, and then HEAD has none."""
    if ref == "HEAD" and _git(root, "rev-parse", "--verify", "HEAD").returncode:
        return ""
    found = _git(root, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    # `^main` is answered as `^` and an id.
    if not found.stdout.strip().isalnum() or found.returncode:
        raise InputError(f"--base {ref}", _NO_COMMIT)
    return found.stdout.strip().decode()


def _repository_of(paths: Sequence[Path]) -> Path:
    start = next(each for each in (paths[0], *paths[0].parents) if is_folder(each))
    root = _owner_of_refs(_path_from(start, "--show-toplevel"))
    for path in paths:
        if not Path(os.path.realpath(path)).is_relative_to(root):
            raise InputError(str(path), f"--base needs every path inside the repository {root}")
    return root


def _owner_of_refs(root: Path) -> Path:
    """Return the repository whose refs are meant: for a submodule, the one that the user is in."""
    each = root
    while not Path.cwd().is_relative_to(each):
        each = _path_from(each, "--show-superproject-working-tree")
        if not (each.parts and (each / ".gitmodules").exists()):
            return root
    return each


def _path_from(folder: Path, question: str) -> Path:
    return Path(os.fsdecode(_output(folder, "rev-parse", question).removesuffix(b"\n")))


def _read_commit(
    root: Path, commit: str, prefix: str, wanted: set[str], index: dict[str, _Staged]
) -> Iterator[EarlierFile]:
    staged = defaultdict(lambda: _Staged(b"", False), index)
    blobs = {
        name: blob
        for name, (mode, _, blob) in _listing(root, "ls-tree", "-r", "--full-tree", commit)
        # Other modes are links and submodules.
        if mode.startswith(b"100") and staged[name] != (blob, True)
        if name.lower().endswith(MANIFEST_SUFFIXES) or str(root / name) in wanted
    }
    changed = [blob for name, blob in blobs.items() if staged[name].blob != blob]
    _prefetch(root, changed + [staged[name].blob for name in blobs if staged[name].is_left_out])
    pipe = subprocess.PIPE
    with subprocess.Popen(
        ["git", "cat-file", "--batch"], cwd=root, env=_environment(), stdin=pipe, stdout=pipe
    ) as git:
        for name, blob in blobs.items():
            path, origin = root / name, prefix + name
            read = partial(_content, git, origin)
            content = read(blob)
            if content is None or (str(path) not in wanted and _still_holds(path, content)):
                continue
            today = read(staged[name].blob) if staged[name].is_left_out else None
            # A file that could not be read then had no objects, and may be mended by now.
            with suppress(InputError):
                now = Input(str(path), path, Source.from_bytes(today, name) if today else None)
                yield EarlierFile(path, Source.from_bytes(content, origin), now)


def _index(root: Path) -> Iterator[tuple[str, _Staged]]:
    for name, (tag, _, blob, _) in _listing(root, "ls-files", "-t", "--stage"):
        yield name, _Staged(blob, tag == b"S" and not os.path.lexists(root / name))


def _listing(root: Path, command: str, *arguments: str) -> Iterator[tuple[str, list[bytes]]]:
    """Yield each file that a git command lists, with the columns before its name."""
    for entry in _output(root, command, "-z", *arguments).split(b"\0")[:-1]:
        details, _, name = entry.partition(b"\t")
        yield os.fsdecode(name), details.split()


def _prefetch(root: Path, blobs: Iterable[bytes]) -> None:
    """Have git pack the blobs, for which it gets the missing ones in one fetch."""
    subprocess.run(
        ["git", "pack-objects", "--stdout", "--window=0", "--compression=0"],
        input=b"".join(blob + b"\n" for blob in blobs),
        cwd=root,
        env=_environment(),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


def _content(git: "subprocess.Popen[bytes]", origin: str, blob: bytes) -> bytes | None:
    """Ask `git cat-file --batch` for a blob. None if it is too large."""
    assert git.stdin and git.stdout
    git.stdin.write(blob + b"\n")
    git.stdin.flush()
    announced = git.stdout.readline().rstrip().rpartition(b" ")[2]
    if not announced.isdigit():
        raise InputError(origin, "git does not have this file's content")
    size = int(announced)
    if size > MAX_FILE_BYTES:
        for start in range(0, size + 1, MAX_FILE_BYTES):
            git.stdout.read(min(MAX_FILE_BYTES, size + 1 - start))
        return None
    content = git.stdout.read(size + 1)[:-1]
    if len(content) != size:
        raise InputError(origin, "git stopped before the end of this file")
    return content


def _still_holds(path: Path, content: bytes) -> bool:
    try:
        return path.stat().st_size == len(content) and path.read_bytes() == content
    except OSError:
        return False


def _output(folder: Path, *arguments: str) -> bytes:
    done = _git(folder, *arguments)
    if done.returncode:
        cause = f"--base needs a git repository, and git says: {_complaint(done)}"
        raise InputError(str(folder), cause)
    return done.stdout


def _complaint(done: "subprocess.CompletedProcess[bytes]") -> str:
    said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
    return said or f"status {done.returncode}"


def _git(folder: Path, *arguments: str, **variables: str) -> "subprocess.CompletedProcess[bytes]":
    environment = _environment() | variables
    return subprocess.run(["git", *arguments], cwd=folder, env=environment, capture_output=True)


def _environment() -> dict[str, str]:
    """Return the environment for git.

    A hook runs with GIT_DIR set, which would make any folder the top of the repository.
    """
    return {name: value for name, value in os.environ.items() if name != "GIT_DIR"}
