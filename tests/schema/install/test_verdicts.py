import copy

import pytest

from tests.schema.install.cases import ACCEPTED, REFUSED
from tests.schema.install.samples import TEXT, array, crd_with_spec, messages
from upgradegate._kube.releases import DEFAULT_RELEASE
from upgradegate._schema.install.verdict import lint_crd


@pytest.mark.parametrize("name", ACCEPTED)
def test_accepts(name):
    assert messages(ACCEPTED[name]) == []


@pytest.mark.parametrize(("crd", "words"), REFUSED, ids=[words[:50] for _, words in REFUSED])
def test_refuses_in_the_servers_words_and_changes_nothing(crd, words):
    before = copy.deepcopy(crd)
    assert words in "\n".join(messages(crd))
    assert crd == before


def test_an_unknown_field_is_refused_unless_the_server_would_not_see_it():
    crd = crd_with_spec(array({**TEXT, "maxlength": 1}, maxitems=1))
    verdict = lint_crd(crd, DEFAULT_RELEASE)
    assert [field.path.parts[-1] for field in verdict.refused_fields] == ["maxitems"]
    assert [field.path.parts[-1] for field in verdict.dropped_fields] == ["maxlength"]
