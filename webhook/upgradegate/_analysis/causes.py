"""What a finding of `lint` or `diff` says, apart from the file and the line that it points at."""

from collections.abc import Hashable
from typing import NamedTuple


class Cause(NamedTuple):
    """One fault or change, at one field. Findings are merged and accepted by it."""

    words: str
    """What is wrong, without the place."""
    unsaid: str = ""
    """What the words leave out or cut short, such as a whole rule."""
    field: str = ""
    versions: tuple[str, ...] = ()
    key: Hashable = None
    """Findings with one code and one key are reported once. With None, this one stands alone."""
    sweep: str = ""
    """Words for many like changes, such as `maxLength is tighter`."""
    rank: tuple[int, ...] = ()
    """Of the findings with one key, the lowest is shown: it makes the fault plainest."""
