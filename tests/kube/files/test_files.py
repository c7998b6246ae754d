import os

import pytest

from tests.kube.files.samples import BAD_SEPARATORS, STREAMS
from upgradegate._kube.files.document import expand_lists
from upgradegate._kube.files.folders import find_manifests
from upgradegate._kube.files.reading import iter_documents, iter_manifests, read_file, read_text
from upgradegate._kube.files.source import MAX_DEPTH, MAX_FILE_BYTES, InputError, Source

ALIAS_BOMB = "a0: &a0 [x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 8)}]\n" for n in range(1, 12)
)


def data_of(text):
    return [document.data for document in read_text(text, "a.yaml")]


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_documents_and_places_survive_a_bom_and_crlf(tmp_path, start, newline):
    lines = ["a: 1", "--- # note", "b: |", "  x", "  ---", "c:", "  - é: 2", ""]
    (file := tmp_path / "a.yaml").write_bytes((start + newline.join(lines)).encode())

    first, second = read_file(file)

    assert (first.data, second.data) == ({"a": 1}, {"b": "x\n---\n", "c": [{"é": 2}]})
    assert first.locate(["a"]) == (1, 4)
    assert second.locate(["c", 0, "é"]) == (7, 8)
    assert second.source.line(7) == "  - é: 2"


def test_empty_documents_are_ignored_and_do_not_shift_places():
    [document] = read_text("---\n# note\n---\n---\na: 1\n...\n---\n", "a.yaml")
    assert document.locate(["a"]) == (5, 4)


def test_a_missing_field_is_placed_at_its_nearest_parent():
    [document] = read_text("a: 1\nspec:\n  b: 2\n", "a.yaml")
    assert document.locate(["spec", "missing", 0]) == (2, 1)
    assert document.locate(["spec", "b"], key=True) == (3, 3)


def test_list_items_are_documents_with_their_own_places_and_warnings():
    text = "kind: List\nitems:\n- a: 1\n- kind: PodList\n  items:\n  - b: 2\n    b: 3\n"
    first, second = expand_lists(read_text(text, "a.yaml"))
    assert (first.data, first.warnings, second.data["b"]) == ({"a": 1}, [], 3)
    assert second.locate(["b"]) == (7, 8)
    assert [notice.path for notice in second.warnings] == [("b",)]


@pytest.mark.parametrize("text", ["a: 1\nb: 2\na: 3", '{"a": 1,\n"b": 2,\n"a": 3}'])
def test_the_last_repeated_key_wins_with_a_warning(text):
    [document] = read_text(text, "a.yaml")
    [notice] = document.warnings
    assert document.data == {"a": 3, "b": 2}
    assert notice.position == (3, 1)
    assert "line 1" in notice.message


def test_an_alias_takes_the_latest_anchor():
    assert data_of("[&a 1, *a, &a 2, *a]") == [[1, 1, 2, 2]]


def test_a_merge_overwrites_keys_above_it_and_its_first_mapping_wins():
    text = "a: &a {x: 1, z: 1}\nb: &b {x: 2, w: 2}\nc: {x: 0, <<: [*a, *b], z: 3}"
    [document] = read_text(text, "a.yaml")
    assert document.data["c"] == {"x": 1, "w": 2, "z": 3}
    assert document.warnings == []
    assert document.locate(["c", "w"]) == (2, 17)


def test_json_may_be_a_stream_with_tabs_and_surrogates():
    first, second = read_text('{"a":"\\ud83d"}\n{\n\t"b":"\\ud83d\\ude00","c":1.0}', "a.json")
    assert (first.data, second.data) == ({"a": "\ufffd"}, {"b": "😀", "c": 1})
    assert second.locate(["c"]) == (3, 25)


def test_json_objects_that_share_a_line_have_their_own_places():
    documents = read_text('\n {"a":1} {"a":2}\n{"a":3}', "a.json")
    assert [document.locate(["a"]) for document in documents] == [(2, 7), (2, 15), (3, 6)]


def test_a_flow_mapping_that_is_not_json_is_yaml():
    assert data_of("{a: on}") == [{"a": True}]


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (b"a: 1\nb: [1\nc: 2", 3, "invalid YAML"),
        (b"a:\n\tb: 1", 2, "indented with a tab"),
        ("a: 1\nb:\u00a02: 3: 4".encode(), 2, "no-break space"),
        (b"a: 1\nb: {{ .Values.b }}", 2, "template"),
        (b"{{- if .Values.a }}\na: 1", 1, "template"),
        (b"a: 1\nb: \xff\xfe", 2, "not UTF-8"),
        ("a: 1".encode("utf-16"), 1, "not UTF-8"),
        (b"a: 1\nb: \x00", 2, "control characters"),
        (b"a: 1\nb: *c", 2, "anchor &c"),
        (b"a: &a [*a]", 1, "anchor &a"),
        (b"<<: 1", 1, "merges a mapping"),
        (ALIAS_BOMB.encode(), 7, "aliases expand"),
        (b"[" * 100_000, 1, "nest"),
        (b"- " * 100_000, 1, f"limit of {MAX_DEPTH} levels"),
        (b'{"a":' * 100_000, 1, f"limit of {MAX_DEPTH} levels"),
        (b'{"a":' * 300 + b"1" + b"}" * 300, 1, f"limit of {MAX_DEPTH} levels"),
        (b"a: &a " + b"[" * 150 + b"]" * 150 + b"\nb: " + b"[" * 150 + b"*a", 2, "levels"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_unreadable_file_names_the_line_and_the_cause(tmp_path, content, line, cause):
    (file := tmp_path / "a.yaml").write_bytes(content)
    with pytest.raises(InputError, match=cause) as raised:
        read_file(file)
    assert str(raised.value).startswith(f"{file}:{line}:")


def test_an_oversized_or_missing_file_is_refused(tmp_path):
    with (tmp_path / "big.yaml").open("wb") as stream:
        stream.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="larger than the limit of 32 MiB"):
        read_file(tmp_path / "big.yaml")
    with pytest.raises(InputError, match="No such file"):
        read_file(tmp_path / "absent.yaml")


def test_documents_before_a_broken_one_are_still_read():
    documents = iter_documents(Source("a.yaml", "a: 1\n---\nb: [\n"))
    first = next(documents)
    with pytest.raises(InputError):
        next(documents)
    assert first.locate(["a"]) == (1, 4)


def test_a_folder_gives_its_visible_yaml_and_json_files_in_order(tmp_path):
    for name in ["b.yml", "a/c.JSON", "a.yaml", ".git/d.yaml", "._a.yaml", "e.txt"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    found = find_manifests([tmp_path, tmp_path / "e.txt"])
    names = [str(path.relative_to(tmp_path)) for path in found]
    assert names == ["a.yaml", "b.yml", "a/c.JSON", "e.txt"]


def test_a_named_pipe_in_a_folder_is_passed_over_and_a_broken_link_is_not(tmp_path):
    os.mkfifo(tmp_path / "pipe.yaml")
    (tmp_path / "link.yaml").symlink_to("gone")
    assert list(find_manifests([tmp_path])) == [tmp_path / "link.yaml"]


def test_an_escaped_apostrophe_moves_no_later_value():
    [document] = read_text(r"""{a: "it\'s", b: 1}""", "a.yaml")
    assert (document.data, document.locate(["b"])) == ({"a": "it's", "b": 1}, (1, 17))


@pytest.mark.parametrize("text", STREAMS)
def test_a_file_is_cut_into_objects_as_by_kubectl(text):
    objects = expand_lists(iter_manifests(Source("a.yaml", text)))
    assert [(each.data["kind"], each.data["v"]) for each in objects] == [
        ("Sample", value) for value in STREAMS[text]
    ]


@pytest.mark.parametrize("text", BAD_SEPARATORS)
def test_a_separator_that_kubectl_refuses_ends_the_file(text):
    values = []
    with pytest.raises(InputError, match="invalid YAML document separator") as raised:
        values.extend(each.data["v"] for each in iter_manifests(Source("a.yaml", text)))
    assert (values, raised.value.position.line) == BAD_SEPARATORS[text]
