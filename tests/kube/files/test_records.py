from dataclasses import dataclass, make_dataclass
from functools import reduce
from itertools import permutations
from operator import or_

import pytest

from upgradegate._kube.files.reading import read_text
from upgradegate._kube.files.records import read_record
from upgradegate._kube.files.source import InputError


@dataclass
class Inner:
    size: int


@pytest.mark.parametrize("members", list(permutations([str, Inner, tuple[int, ...], None])))
def test_a_union_is_read_by_the_shape_of_its_value_in_any_order(members):
    record = make_dataclass("Outer", [("key", reduce(or_, members), None)])

    def read(text):
        return read_record(record, read_text(f"key: {text}", "a")[0]).key

    assert list(map(read, ["a", "{size: 1}", "[1]", "null"])) == ["a", Inner(1), (1,), None]
    with pytest.raises(InputError, match="key must be a string"):
        read("1")
