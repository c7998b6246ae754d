import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.kube.files.samples import KEYS, SCALARS
from upgradegate._kube.files.reading import read_text
from upgradegate._kube.files.source import InputError
from upgradegate._kube.files.writing import dump_yaml


def read(text):
    [document] = read_text(text, "a.yaml")
    return document.data


@pytest.mark.parametrize("written", SCALARS, ids=lambda text: text[:25])
def test_a_scalar_has_go_yamls_value(written):
    value = read(f"a: {written}")["a"]
    assert (value, type(value)) == (SCALARS[written], type(SCALARS[written]))


@pytest.mark.parametrize("written", KEYS)
def test_a_key_becomes_text(written):
    assert read(f"{written}: a") == {KEYS[written]: "a"}


@pytest.mark.parametrize("written", [".inf", "-.Inf", ".nan", "!!int a", "!!binary a"])
def test_a_scalar_that_json_cannot_hold_is_an_error_at_its_place(written):
    with pytest.raises(InputError, match=r"^a\.yaml:2:4: "):
        read(f"a: 1\nb: {written}")


json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**63 - 1)
    | st.floats(-1e6, 1e6)
    | st.text()
    | st.sampled_from([*SCALARS, "<<", ".inf"]),
    lambda inner: st.lists(inner) | st.dictionaries(st.text() | st.just("<<"), inner),
    max_leaves=12,
)


@given(json_values)
def test_what_we_write_as_yaml_reads_back_unchanged(value):
    assert read(dump_yaml({"a": value})) == {"a": value}


@given(json_values, st.booleans(), st.sampled_from([None, 2, "\t"]))
def test_any_json_reads_back_unchanged_and_has_a_place(value, ascii_only, indent):
    text = json.dumps({"a": value}, ensure_ascii=ascii_only, indent=indent)
    [document] = read_text(text, "a.json")
    assert document.data == {"a": value}
    assert document.locate(["a"], key=True).line <= 2
