"""Outlines and the whole file agree: on what each document defines, and on all its data."""

import json
import random
import re

import pytest
import yaml

from tests.kube.files.samples import SLIPS, with_slips
from upgradegate._kube.files import InputError, Source, expand_lists, iter_manifests
from upgradegate._kube.files.outlines import Outline, outline_manifests
from upgradegate._kube.files.source import MAX_DEPTH

BULKY = ("versions", "annotations")
KEYS = [*BULKY, "a", "b"]
WORDS = ["a", "it's", "a\n", "a\n\n", "# a\n", "a\nversions:\n- b\n", "é", 1, 2.0, 2**63, None]
OUTLINE_SLIPS = [*SLIPS, "\nversions:\n", "\n  annotations:\n", "\n    versions: [\n", "\n  ]\n"]
TRAPS = {
    "a bracket closed deeper": "spec:\n  versions: [\n    a\n    ]\n  scope: b\n",
    "a bracket closed on the last line": "metadata:\n  annotations: {\n    a: b }\n  name: c\n",
    "a key after the bracket": '{"a": {\n "annotations": {\n  "b": 1}, "name": "c"\n , "d": 1}}',
    "a key on the bracket's line": "a:\n  versions: [\n    b\n  ]  c: d\n",
    "an anchor defined again": "a: &x 1\nversions:\n- &x 2\nscope: *x\n",
    "spaces at the end of a kept text": "spec:\n  versions:\n  - |+\n    a\n ",
    "a closing quote in a block": "a: 'b\nversions:\n  c'\nkind: d'\n",
    "a block in a key": "? |\n  versions:\n  - a\n: 1\n",
    "a comment at the margin": "a: 1\nversions:\n- a\n# c\n- b\nkind: c\n",
    "too deep in a block": f"a:\n  b:\n    versions:\n      {'[' * (MAX_DEPTH - 2)}"
    + "]" * (MAX_DEPTH - 2),
}


def random_data(rng, depth):
    if depth == 0 or rng.random() < 0.2:
        return rng.choice(WORDS)
    values = [random_data(rng, depth - 1) for _ in range(rng.randrange(4))]
    return values if rng.random() < 0.3 else dict(zip(rng.sample(KEYS, 3), values))  # noqa: B905


def random_yaml(rng, documents):
    """Some blocks are in brackets, and some texts are literal."""

    def restyle(node):
        if isinstance(node, yaml.ScalarNode):
            node.style = rng.choice([None, "|", '"']) if "\n" in node.value else None
            return node
        node.flow_style = rng.random() < 0.15
        for entry in node.value:
            restyle(entry[1] if type(entry) is tuple else entry)
        return node

    nodes = [restyle(yaml.representer.SafeRepresenter().represent_data(d)) for d in documents]
    text = yaml.serialize_all(nodes, Dumper=yaml.CSafeDumper, indent=rng.randint(2, 4))
    closing = rng.choice([r"\4", r"\n\1\4", r"\n\1  \4"])
    return re.sub(r"(?m)^( *)(\w+: [\[{])(.*)([\]}])$", rf"\1\2\n\1  \3{closing}", text)


def random_text(rng):
    documents = [
        {"spec": {rng.choice(BULKY): random_data(rng, 3), "z": random_data(rng, 1)}, "z": number}
        for number in range(rng.randint(1, 3))
    ]
    if rng.random() < 0.3:
        documents = [{"items": documents, "kind": "List"}]
    if rng.random() < 0.3:
        text = "\n".join(json.dumps(each, indent=rng.choice([0, 2, 4])) for each in documents)
    else:
        text = random_yaml(rng, documents)
    text = with_slips(rng, text, OUTLINE_SLIPS, most=2)
    return text.replace("\n", "\r\n") if rng.random() < 0.1 else text


def without_bulk(value):
    """What a CRD's names can be read from: its texts, less those with a gap in them."""
    if type(value) is dict:
        return [
            (without_bulk(key), None if key in BULKY else without_bulk(item))
            for key, item in value.items()
        ]
    if type(value) is list:
        return list(map(without_bulk, value))
    return value if type(value) is str and not any(key in value for key in BULKY) else None


def outcome(documents):
    """As text, since `1 == True` and mappings are equal in any order."""
    try:
        found = list(documents)
        whole = [each.whole() if isinstance(each, Outline) else each for each in found]
    except InputError as error:
        return str(error)
    return repr([(without_bulk(a.data), b.data) for a, b in zip(found, whole, strict=True)])


def parsed(text):
    yield from expand_lists(iter_manifests(Source.from_bytes(text.encode(), "a")))


@pytest.mark.parametrize("text", TRAPS.values(), ids=TRAPS)
def test_a_block_that_is_hard_to_pass_over_gets_one_answer(text):
    assert outcome(outline_manifests("a", text.encode())) == outcome(parsed(text))


def test_a_key_that_a_block_hides_is_in_the_whole_document():
    [outline] = outline_manifests("a", b"---\nversions:\n- a\rkind: b\n")
    assert outline.whole().data == {"versions": ["a"], "kind": "b"}


def test_random_files_with_slips_get_one_answer():
    rng, cases, outlined = random.Random(1), 1500, 0
    for _ in range(cases):
        text = random_text(rng)
        quick, exact = outcome(outline_manifests("a", text.encode())), outcome(parsed(text))
        if exact.startswith("a:"):
            # A fault goes unseen in a block that nothing reads, such as a repeated key's first.
            assert quick == exact or not quick.startswith("a:"), text
        else:
            assert quick == exact, text
            outlined += isinstance(next(outline_manifests("a", text.encode()), None), Outline)
    assert outlined > cases / 3
