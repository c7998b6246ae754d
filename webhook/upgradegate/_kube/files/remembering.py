"""A cache for work on files, so that one which cannot be used is not read again either."""

from collections.abc import Callable
from functools import cache
from typing import TypeVar, TypeVarTuple

from upgradegate._kube.files.source import InputError

_Key = TypeVarTuple("_Key")
_Answer = TypeVar("_Answer")


def cache_with_errors(find: Callable[[*_Key], _Answer]) -> Callable[[*_Key], _Answer]:
    """Like `functools.cache`, but an InputError is kept too, and raised at each call."""

    @cache
    def outcome(key: tuple[*_Key]) -> _Answer | InputError:
        try:
            return find(*key)
        except InputError as error:
            return error

    def remembered(*key: *_Key) -> _Answer:
        found = outcome(key)
        if isinstance(found, InputError):
            raise found.with_traceback(None)
        return found

    return remembered
