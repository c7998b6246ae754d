"""The validator gives each answer in the tables."""

import pytest

from tests.schema.tables import TABLES


@pytest.mark.parametrize(
    ("table", "case"),
    [
        pytest.param(table, case, id=f"{table.name}: {case.name}")
        for table in TABLES
        for case in table.cases
    ],
)
def test_the_validator_gives_the_answer(table, case):
    assert table.our_answer(case) == case.expected_answer
