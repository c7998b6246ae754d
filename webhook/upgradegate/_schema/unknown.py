"""Text that stands for a value which is filled in later. What depends on it is not judged."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from upgradegate._kube.objects import DataPath, value_at
from upgradegate._schema.errors import Violation

IsUnknown: TypeAlias = Callable[[str], bool]


class UnknownText(str):
    """A placeholder. It fits every keyword, and a rule that reads it gives no answer."""

    # For the error in which CEL names it. As a map's key, it reaches a rule unconverted.
    type_name = "string"


def marked(value: Any, is_unknown: IsUnknown) -> Any:
    """A copy whose unknown keys and values are UnknownText."""
    if type(value) is dict:
        return {marked(key, is_unknown): marked(item, is_unknown) for key, item in value.items()}
    if type(value) is list:
        return [marked(item, is_unknown) for item in value]
    return UnknownText(value) if type(value) is str and is_unknown(value) else value


def unknown_places(value: Any, path: DataPath = ()) -> Iterator[DataPath]:
    """Yield the path of each unknown value or key in marked data.

    The last part of a path is itself UnknownText where the key is unknown.
    """
    if type(value) is UnknownText or (path and type(path[-1]) is UnknownText):
        yield path
    elif type(value) is dict or type(value) is list:
        for part, item in value.items() if type(value) is dict else enumerate(value):
            yield from unknown_places(item, (*path, part))


def is_about_unknown(error: Violation, data: Any, is_unknown: IsUnknown) -> bool:
    """Whether an error is about an unknown value or key.

    A label's key and its value share a place, so the error's own value tells them apart.
    """
    parts = error.path.parts
    is_about_key = isinstance(error.value, str) and (error.value,) == parts[-1:]
    subject = error.value if is_about_key else value_at(data, parts)
    return isinstance(subject, str) and is_unknown(subject)
