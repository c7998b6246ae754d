import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import active_children

from click.testing import CliRunner

from upgradegate._commands.main import main
from upgradegate._commands.processes import map_in_processes
from upgradegate._commands.validate.checker import Checker

BUSY_WORKERS = """
import signal, time
from upgradegate._commands.processes import map_in_processes
signal.signal(signal.SIGINT, signal.default_int_handler)
answers = map_in_processes(time.sleep, [0, 600, 600, 600], 2, worthwhile=2)
for _ in answers:
    print(flush=True)
    time.sleep(600)
"""
WAITING_PARENT = """
import time
from upgradegate._commands.processes import map_in_processes
for _ in map_in_processes(abs, [1, 2], 2, worthwhile=2):
    print(flush=True)
    time.sleep(600)
"""


def test_answers_come_in_order_from_other_processes_only_when_that_is_worthwhile():
    def answer(item):
        return item, os.getpid() == parent

    parent = os.getpid()
    assert list(map_in_processes(answer, "ab", 2, worthwhile=2)) == [("a", False), ("b", False)]
    assert list(map_in_processes(answer, "ab", 2, worthwhile=1)) == [("a", True), ("b", True)]


def test_workers_do_not_outlive_a_killed_parent():
    parent = subprocess.Popen([sys.executable, "-c", WAITING_PARENT], stdout=subprocess.PIPE)
    parent.stdout.readline()
    parent.kill()
    # The pipe closes only when the workers, which share it, are gone too.
    assert parent.communicate(timeout=60) == (b"", None)


def test_ctrl_c_stops_busy_workers_at_once():
    parent = subprocess.Popen(
        [sys.executable, "-c", BUSY_WORKERS],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    parent.stdout.readline()
    os.killpg(parent.pid, signal.SIGINT)
    errors = parent.communicate(timeout=60)[1]
    assert errors.count(b"KeyboardInterrupt") == 1


def test_a_caller_that_stops_leaves_no_worker():
    answers = map_in_processes(time.sleep, [0, 600, 600, 600, 600], 2, worthwhile=2)
    before = active_children()
    next(answers)
    assert len(active_children()) == len(before) + 2
    answers.close()
    assert active_children() == before


def test_workers_get_only_so_far_ahead_of_the_caller(monkeypatch):
    submitted, submit = [], ProcessPoolExecutor.submit
    monkeypatch.setattr(
        ProcessPoolExecutor, "submit", lambda *given: submitted.append(given) or submit(*given)
    )
    answers = map_in_processes(abs, range(500), 2, worthwhile=2)
    assert max(len(submitted) - answer for answer in answers) == 64
    assert len(submitted) == 500


def test_a_killed_worker_is_one_line_and_no_finding(tmp_path, monkeypatch):
    for name in "ab":
        (tmp_path / f"{name}.yaml").write_text("#" * 200_000)
    parent = os.getpid()
    monkeypatch.setattr(
        Checker, "check_file", lambda *_: os.getpid() == parent or signal.raise_signal(9)
    )
    result = CliRunner().invoke(main, ["validate", "--jobs=2", str(tmp_path)])
    (line,) = result.output.splitlines()
    assert (result.exit_code, "was killed, so the run is incomplete" in line) == (2, True)
