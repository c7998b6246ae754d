"""Plain data as YAML that kubectl reads back unchanged."""

from functools import partial

import yaml

from upgradegate._kube.files.scalars import plain_scalar
from upgradegate._kube.text import without_ci_commands


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def _represent_text(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    style = None
    has_odd_break = any(character in text for character in "\x85\u2028\u2029")
    if has_odd_break or without_ci_commands(text) != text or not _reads_as_text(text):
        style = '"'
    elif "\n" in text:
        style = "|"
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


def _reads_as_text(text: str) -> bool:
    """Whether kubectl reads the text as a string when it is not quoted.

    PyYAML would leave `y` and `1e3` unquoted, and go-yaml would not read those as text.
    """
    try:
        return isinstance(plain_scalar(text), str)
    except ValueError:
        return False


_Dumper.add_representer(str, _represent_text)


_dump = partial(yaml.dump, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**20)


def dump_yaml(data: object) -> str:
    return without_ci_commands(str(_dump(data)))


def dump_yaml_line(data: object) -> str:
    """Return the data as one line of YAML.

    Text with line breaks is quoted, so that it takes one line too.
    """
    return str(_dump([data], default_flow_style=True)).rstrip("\n")[1:-1]
