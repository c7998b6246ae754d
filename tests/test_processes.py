import os
import subprocess
import sys

from upgradegate._processes import map_in_processes

WAITING_PARENT = """
import time
from upgradegate._processes import map_in_processes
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
