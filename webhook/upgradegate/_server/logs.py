"""Logs as JSON on standard error, one line a record. Fields come from logging's `extra`."""

import json
import logging
import sys
import traceback
from collections.abc import Mapping
from datetime import UTC, datetime

import orjson

from upgradegate._kube.text import printable

# Much of what is logged comes from a request, which may hold megabytes.
_LONGEST_TEXT = 2000
_RECORD_ATTRIBUTES = frozenset(vars(logging.makeLogRecord({}))) | {"message", "asctime"}
_handler = logging.StreamHandler()


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = {key: each for key, each in vars(record).items() if key not in _RECORD_ATTRIBUTES}
        error = record.exc_info[1] if record.exc_info else None
        return _line(record.levelno, record.getMessage(), fields, error)


def configure_logs() -> None:
    """Send every logger's records, and Python's warnings, through the one formatter."""
    _handler.stream = sys.stderr
    _handler.setFormatter(JsonFormatter())
    logging.basicConfig(level=logging.INFO, handlers=[_handler], force=True)
    logging.captureWarnings(True)


def write_line(
    level: int, message: str, fields: Mapping[str, object], error: BaseException | None
) -> None:
    """What a logger would write, without the cost of a record. For a line on every request."""
    text = _line(level, message, fields, error) + "\n"
    _handler.acquire()
    try:
        _handler.stream.write(text)  # Python flushes standard error at the end of each line.
    except OSError:
        pass  # As with a logger, a full disk or a closed pipe fails no request.
    finally:
        _handler.release()


def _line(
    level: int, message: str, fields: Mapping[str, object], error: BaseException | None
) -> str:
    line = {
        "time": datetime.now(UTC),
        "level": logging.getLevelName(level).lower(),
        "message": message,
        **fields,
    }
    if error:
        line["exception"] = "".join(traceback.format_exception(error)).removesuffix("\n")
    text = _as_json(line)
    if len(text) > _LONGEST_TEXT:
        text = _as_json({name: _shorten(value) for name, value in line.items()})
    # JSON lets a string hold U+009B or U+202E raw. Its own escapes lose nothing.
    return printable(text, json.dumps)


def _as_json(line: Mapping[str, object]) -> str:
    return orjson.dumps(line, default=str, option=orjson.OPT_UTC_Z).decode()


def _shorten(value: object) -> object:
    if not isinstance(value, str) or len(value) <= _LONGEST_TEXT:
        return value
    half = _LONGEST_TEXT // 2
    return f"{value[:half]}…{value[-half:]}"
