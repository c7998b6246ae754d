"""A private folder and the programs that run in it, none of which outlives this process.

A process that is killed cannot clean up. So the programs join the process group of a keeper,
which waits on a pipe from us. When that closes, it removes the folder and kills the group.
"""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from upgradegate._kube.files import InputError

# The programs are still writing during the first try. Once the folder is gone, they cannot.
_KEEPER = """
import os, signal, sys
for number in signal.SIGHUP, signal.SIGINT, signal.SIGTERM:
    signal.signal(number, signal.SIG_IGN)
sys.stdin.read()
import shutil
for _ in range(10):
    shutil.rmtree(sys.argv[1], ignore_errors=True)
os.killpg(0, signal.SIGKILL)
"""
_LOG_LINES = 3


class Workspace:
    def __init__(self, prefix: str = "upgradegate-server-") -> None:
        self.folder = Path(tempfile.mkdtemp(prefix=prefix)).absolute()
        self.running: dict[str, subprocess.Popen[bytes]] = {}
        self._keeper = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _KEEPER, self.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )

    def start(self, program: Path, *flags: str) -> None:
        """Start a program with no environment, so that it finds no proxy and no kubeconfig."""
        try:
            with self._log(program.name).open("ab") as log:
                self.running[program.name] = subprocess.Popen(
                    [program, *flags],
                    cwd=self.folder,
                    env={},
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    process_group=self._keeper.pid,
                )
        except OSError as error:
            raise InputError(str(program), f"cannot start it: {error.strerror}") from error

    def require_running(self) -> None:
        """Raises InputError, with the end of its log, if a program has ended."""
        for name, process in self.running.items():
            if process.poll() is not None:
                lines = self._log(name).read_text(errors="replace").splitlines()[-_LOG_LINES:]
                raise InputError(name, f"it ended with {process.returncode}: {' '.join(lines)}")

    def stop(self, name: str) -> None:
        # A graceful stop waits a minute for open watches.
        process = self.running.pop(name)
        process.kill()
        process.wait()

    def close(self) -> None:
        for name in reversed(list(self.running)):
            self.stop(name)
        shutil.rmtree(self.folder)
        self._keeper.kill()
        self._keeper.communicate()

    def _log(self, name: str) -> Path:
        return self.folder / f"{name}.log"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Give a private folder, with no link in its path, that goes even if this process is killed."""
    with closing(Workspace("upgradegate-")) as workspace:
        yield workspace.folder.resolve()
