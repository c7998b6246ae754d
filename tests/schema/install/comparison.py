"""Asking the server and `lint` about one CRD, and telling how their answers differ."""

import re
from collections import Counter
from dataclasses import dataclass, field

from urllib3.exceptions import ProtocolError

from tests.support.other_releases import release_of
from upgradegate._commands.control_plane.crds import CRDS
from upgradegate._kube.go.text import quote
from upgradegate._schema.errors import Reason
from upgradegate._schema.install.verdict import lint_crd

DROPPED = "the server dropped the connection"
# What changes from one request to the next, and the dumps of whole structs that lint leaves out.
_NOISE = [
    (r"selfType\d+", "selfType"),
    (r"(\(\*[\w.]+\))\((?!nil)[^)]*\)", r"\1(set)"),
    (r"(?s)^(spec\.versions: Invalid value: ).*(must (contain unique|have exactly one))", r"\1\2"),
    (r"(?s)(: Invalid value: ).*(only \[Description|must only have a single schema)", r"\1\2"),
]


def server_answer(plane, crd):
    try:
        reply = plane.request("POST", f"{CRDS}?dryRun=All&fieldValidation=Strict", crd)
    except ProtocolError:
        # Selectable fields beside a schema with unsupported keywords make its handler panic.
        return {DROPPED}
    if reply.ok:
        return set()
    assert reply.status in (400, 422), reply.message
    if reply.status == 422:
        causes = reply.body["details"]["causes"]
        return _quiet(f"{cause.get('field', '')}: {cause['message']}" for cause in causes)
    if "strict decoding error" in reply.message:
        return set(re.findall(r'unknown field "(?:[^"\\]|\\.)*"', reply.message))
    return {reply.message}


def lint_answer(crd, release):
    errors, refused, _ = lint_crd(crd, release)
    if refused and not any(error.reason is Reason.BAD_REQUEST for error in errors):
        return {f"unknown field {quote(unknown.path.text)}" for unknown in refused}
    return _quiet(error.render(release) for error in errors)


def _quiet(messages):
    for pattern, replacement in _NOISE:
        messages = [re.sub(pattern, replacement, message) for message in messages]
    return set(messages)


@dataclass
class Tally:
    plane: object
    counts: Counter = field(default_factory=Counter)
    wrongly_refused: list = field(default_factory=list)
    missed: list = field(default_factory=list)
    reworded: list = field(default_factory=list)

    @property
    def release(self):
        return release_of(self.plane)

    def compare(self, label, crd):
        theirs, ours = server_answer(self.plane, crd), lint_answer(crd, self.release)
        self.counts["refused" if theirs else "accepted"] += 1
        if theirs != ours:
            kind = self.reworded if theirs and ours else self.missed if theirs else None
            lines = [f"server: {text}" for text in sorted(theirs - ours)]
            lines += [f"lint:   {text}" for text in sorted(ours - theirs)]
            (self.wrongly_refused if kind is None else kind).append("\n  ".join([label, *lines]))

    def check(self, *, same_words):
        """`same_words` is the least share of the refusals that must match word for word."""
        refused = self.counts["refused"]
        print(*self.reworded, sep="\n")
        print(
            f"{self.release}: the server accepted {self.counts['accepted']}, of which lint refused "
            f"{len(self.wrongly_refused)}; it refused {refused}, of which lint missed "
            f"{len(self.missed)} and worded {len(self.reworded)} differently"
        )
        assert not self.wrongly_refused + self.missed, "\n".join(self.wrongly_refused + self.missed)
        assert len(self.reworded) <= refused * (1 - same_words)
