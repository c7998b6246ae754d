"""Asking a busy API again."""

import time
from collections.abc import Callable
from http import HTTPStatus
from typing import TypeVar

from upgradegate._kube.client import ApiError

_PAUSE_SECONDS = 0.25
_Answer = TypeVar("_Answer")


def retrying_if_busy(call: Callable[[], _Answer], seconds_left: Callable[[], float]) -> _Answer:
    """Repeat a call after each pause that the API asks for, while there is time."""
    while True:
        try:
            return call()
        except ApiError as error:
            # 429 is also the answer while the cache of a newly served resource fills.
            is_busy = error.status == HTTPStatus.TOO_MANY_REQUESTS or error.retry_after
            pause = error.retry_after or _PAUSE_SECONDS
            if not is_busy or pause >= seconds_left():
                raise
        time.sleep(pause)
