"""RE2 judges the automata: on every short text, and on each counterexample."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from upgradegate._analysis.automata import Undecidable, counterexample, covers
from upgradegate._kube.cel.patterns import compile_pattern

ATOMS = st.sampled_from(["a", "b", ".", "[^a]", r"\d", "[a-c1]", "^", "$", "(?i:A)", r"\pL", "()"])
PATTERNS = st.recursive(
    ATOMS,
    lambda inner: st.one_of(
        st.builds("{}{}".format, inner, inner),
        st.builds("(?:{}|{})".format, inner, inner),
        st.builds(
            "({}){}".format, inner, st.sampled_from(["*", "+?", "?", "{2}", "{1,2}", "{2,}"])
        ),
        st.builds("^{}$".format, inner),
    ),
    max_leaves=5,
)
TEXTS = ["".join(each) for length in range(4) for each in product("abA1\n", repeat=length)]


@settings(max_examples=150)
@given(PATTERNS, PATTERNS)
def test_a_counterexample_is_real_and_none_is_missed(old, new):
    def separates(text):
        return compile_pattern(old).matches(text) and not compile_pattern(new).matches(text)

    found = counterexample(old, new)
    assert not any(map(separates, TEXTS)) if found is None else separates(found)


def test_lengths_narrow_the_question():
    assert counterexample("^a*$", "^a{2,63}$", 2) == "a" * 64
    assert covers("^a{2,63}$", "^a*$", 2, 63)


@pytest.mark.parametrize("old", [r"^[\x{100}-\x{200}]$", "^[Ā-Ȁ]$"])
def test_the_ends_of_a_range_outside_ascii_are_tried(old):
    assert counterexample(old, r"^[\x{100}-\x{1ff}]$") == "\u0200"


@pytest.mark.parametrize("old", [r"\ba", "(?m)^a$", r"\p{Greek}", "^.*a.{30}$", "(a{999}){999}"])
def test_what_is_out_of_reach_is_not_called_safe(old):
    with pytest.raises(Undecidable):
        counterexample(old, "a") if "." not in old else counterexample(old, "^.*[ab].{30}$")
