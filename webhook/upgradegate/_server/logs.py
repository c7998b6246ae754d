"""Logs as JSON on standard error, one line a record. Fields come from logging's `extra`."""

import json
import logging
from collections.abc import Mapping
from datetime import UTC, datetime

import orjson

from upgradegate._kube.text import printable

# Much of what is logged comes from a request, which may hold megabytes.
_LONGEST_TEXT = 2000
_RECORD_ATTRIBUTES = frozenset(vars(logging.makeLogRecord({}))) | {"message", "asctime"}


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            **{key: each for key, each in vars(record).items() if key not in _RECORD_ATTRIBUTES},
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        text = _as_json(line)
        if len(text) > _LONGEST_TEXT:
            text = _as_json({name: _shorten(value) for name, value in line.items()})
        # JSON lets a string hold U+009B or U+202E raw. Its own escapes lose nothing.
        return printable(text, json.dumps)


def configure_logs() -> None:
    """Send every logger's records, and Python's warnings, through the one formatter."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(level=logging.INFO, handlers=[handler], force=True)
    logging.captureWarnings(True)


def _as_json(line: Mapping[str, object]) -> str:
    return orjson.dumps(line, default=str, option=orjson.OPT_UTC_Z).decode()


def _shorten(value: object) -> object:
    if not isinstance(value, str) or len(value) <= _LONGEST_TEXT:
        return value
    half = _LONGEST_TEXT // 2
    return f"{value[:half]}…{value[-half:]}"
