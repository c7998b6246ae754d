import time
from types import SimpleNamespace

import pytest


@pytest.fixture
def clock(monkeypatch):
    """The time of day stands still, but for changes to `clock.now`."""
    stopped = SimpleNamespace(now=float(int(time.time())))
    monkeypatch.setattr(time, "time", lambda: stopped.now)
    return stopped
