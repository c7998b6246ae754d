"""`--wait`: the option, the pauses between looks, and what is shown meanwhile."""

import shutil
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any, Self

import click

from upgradegate._kube.go.times import parse_duration
from upgradegate._kube.text import loggable

_FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 5.0
# Some CI systems end a job that prints nothing for long.
_REMINDER_SECONDS = 60
_CLEAR_LINE = "\r\x1b[K"


def _seconds(text: str) -> float:
    try:
        if (nanoseconds := parse_duration(str(text))) >= 0:
            return nanoseconds / 1e9
    except ValueError:
        pass
    raise ValueError(f"{text!r} is not a duration such as 90s, 10m or 1h30m")


def wait_option(purpose: str, default: str | None = None) -> Callable[[Any], Any]:
    return click.option(
        "--wait",
        "wait_seconds",
        type=_seconds,
        default=default,
        show_default=True,
        metavar="DURATION",
        help=purpose,
    )


class Waiter:
    """Paces a wait, and shows it on standard error: as one line on a terminal, or as a log."""

    def __init__(self, seconds: float | None) -> None:
        self._seconds = seconds or 0
        self._start: float | None = None
        self._pause = _FIRST_PAUSE_SECONDS
        self._is_terminal = sys.stderr.isatty()
        self._said_at: dict[str, float] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_terminal and self._said_at:
            click.echo(_CLEAR_LINE, err=True, nl=False)

    @property
    def deadline(self) -> float:
        """When the wait ends, in seconds since 1970."""
        elapsed = 0 if self._start is None else time.monotonic() - self._start
        return time.time() + self._seconds - elapsed

    def pause(self, reasons: Sequence[str]) -> bool:
        """Wait a little, and say what for. False, at once, with no reason or no time left."""
        now = time.monotonic()
        if self._start is None:  # A slow first look must not use up the wait.
            self._start = now
        elapsed = now - self._start
        if not reasons or elapsed >= self._seconds:
            return False
        clock = f"[{_clock(elapsed)} of {_clock(self._seconds)}]"
        if self._is_terminal:
            more = f"(1 of {len(reasons)}) " if len(reasons) > 1 else ""
            line = loggable(f"{clock} Waiting for {more}{reasons[0]}")
            width = shutil.get_terminal_size().columns - 1
            click.echo(_CLEAR_LINE + line[:width], err=True, nl=False)
        said_at = {}
        for reason in reasons:
            said_at[reason] = self._said_at.get(reason, -_REMINDER_SECONDS)
            if not self._is_terminal and elapsed - said_at[reason] >= _REMINDER_SECONDS:
                click.echo(loggable(f"{clock} Waiting for {reason}"), err=True)
                said_at[reason] = elapsed
        self._said_at = said_at
        time.sleep(min(self._pause, self._seconds - elapsed))
        self._pause = min(self._pause * 1.5, _LONGEST_PAUSE_SECONDS)
        return True


def _clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02}"
