"""The quick reader and libyaml agree on every text: on its data, and on what is wrong with it."""

import random

import pytest
import yaml

from tests.kube.files.samples import SLIPS, with_slips
from upgradegate._kube.files import InputError, Source
from upgradegate._kube.files.block_style import read_block_style
from upgradegate._kube.files.source import MAX_DEPTH
from upgradegate._kube.files.yaml_data import parse_yaml, yaml_documents

WORDS = ["a", "b", "c", "a.b/c-d", "é", "a b", "--flag", "http://a:80/#b", "", "1", 2, 2.5, None]


def random_data(rng, depth):
    if depth == 0 or rng.random() < 0.2:
        return rng.choice(WORDS)
    values = [random_data(rng, depth - 1) for _ in range(rng.randrange(4))]
    return values if rng.random() < 0.3 else dict(zip(rng.sample(WORDS[:4], 3), values))  # noqa: B905


def random_text(rng):
    documents = [{"a": random_data(rng, 4)} for _ in range(rng.randint(1, 3))]
    style = {"indent": rng.randint(2, 4), "allow_unicode": True}
    return with_slips(
        rng, yaml.dump_all(documents, Dumper=yaml.CSafeDumper, **style), SLIPS, most=3
    )


def outcome(read, text):
    """As text, since `1 == True` and mappings are equal in any order."""
    found = []
    try:
        found.extend(map(repr, read(Source("a.yaml", text))))
    except InputError as error:
        found.append(str(error))
    return found


@pytest.mark.parametrize("seed", range(4))
def test_random_documents_with_slips_are_read_as_libyaml_reads_them(seed):
    rng = random.Random(seed)
    texts = [random_text(rng) for _ in range(1000)]
    for text in texts:
        assert outcome(yaml_documents, text) == outcome(parse_yaml, text), text
    assert sum(bool(read_block_style(text.partition("\n---")[0])) for text in texts) > 300


@pytest.mark.parametrize(
    "line",
    ["a@: b", "@: b", "a:@", "a: @", "a: b@", "a: b@c", 'a: "b@n"', "a: 'b@'", "a: []@", "@"],
)
def test_each_slip_at_each_place_in_a_line(line):
    for slip in SLIPS:
        for before in ("", "z:\n- "):
            text = before + line.replace("@", slip) + "\n"
            assert outcome(yaml_documents, text) == outcome(parse_yaml, text), text


@pytest.mark.parametrize("depth", [MAX_DEPTH // 2 - 2, MAX_DEPTH // 2, MAX_DEPTH, MAX_DEPTH + 1])
@pytest.mark.parametrize(("step", "line"), [(" ", "a:\n"), ("  ", "- a:\n")])
def test_the_limit_on_depth_is_the_same(depth, step, line):
    text = "".join(step * level + line for level in range(depth))
    assert outcome(yaml_documents, text) == outcome(parse_yaml, text)


@pytest.mark.parametrize("start", ["# no document\n", "a: 1\n--- # two\nb: 2\n"])
def test_each_document_before_a_broken_one_is_read_once(start):
    text = f"{start}---\nc: 3\n---\nd: 4\n...\n%YAML 1.1\n---\ne: 5\n---\nf: [\n"
    assert outcome(yaml_documents, text) == outcome(parse_yaml, text)


def test_usual_manifests_need_no_parser():
    text = "---\n# c\na:  # c\n- b: 'x' # c\n  c: {}\n\n- --d=e\nf:\n    - \"1\"\n    - 1\ng:\n"
    expected = {"a": [{"b": "x", "c": {}}, "--d=e"], "f": ["1", 1], "g": None}
    assert read_block_style(text) == expected


def test_equal_lines_share_no_value():
    first, second = read_block_style("- []\n- []\n")
    assert first is not second
