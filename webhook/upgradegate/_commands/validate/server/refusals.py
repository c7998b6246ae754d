"""The server's answer as errors and warnings, less those that a stand-in may have caused."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from upgradegate._commands.control_plane.crds import is_marker
from upgradegate._commands.validate.server.places import field_place, message_place
from upgradegate._commands.validate.server.questions import Answer, Question
from upgradegate._kube.objects import DataPath, JsonObject, value_at
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.errors import FieldPath, Reason, Violation

_REASONS = {reason.value: reason for reason in Reason}
# An immutable pod template is quoted whole.
_LONG_VALUE = re.compile(r"(?<=^Invalid value: )[\w.&]*\{.{300,}\}(?=: )")
_ADDRESS = re.compile(r'(?<=")[0-9a-f.:]+(?=")')


@dataclass(frozen=True, slots=True)
class Refusal(Violation):
    """An error whose `detail` is the whole of the server's words."""

    def render(self, version: KubeVersion) -> str:
        return self.detail


def refusals(question: Question, answer: Answer, written: JsonObject) -> Iterator[Refusal]:
    reply = answer.verdict
    if reply is None or reply.ok:
        return
    causes = [c for c in value_at(reply.body, ("details", "causes")) or () if c.get("field")]
    for cause in causes:
        field, said = cause["field"], cause.get("message", "")
        said = _ADDRESS.sub(lambda match: question.addresses.get(match[0], match[0]), said)
        parts = field_place(written, field, said)
        said = _LONG_VALUE.sub("{...}", said)
        reason = _REASONS.get(cause.get("reason"), Reason.INVALID)
        yield Refusal(FieldPath(field, parts), reason, value_at(written, parts), f"{field}: {said}")
    if not causes:
        path = FieldPath("", message_place(written, reply.message, answer.expressions))
        reason = Reason.FORBIDDEN if is_denial(answer) else Reason.BAD_REQUEST
        yield Refusal(path, reason, detail=reply.message)


def is_denial(answer: Answer) -> bool:
    """Whether admission refused a valid object."""
    is_forbidden = answer.verdict and answer.verdict.status == HTTPStatus.FORBIDDEN
    return bool(answer.expressions or is_forbidden)


def warnings(question: Question, answer: Answer) -> Iterator[tuple[DataPath, str]]:
    for message in answer.verdict.warnings if answer.verdict else ():
        place = message_place(question.data, message)
        if not (is_marker(message) or _rests_on_stand_in(question, place, message)):
            yield place, message


def is_doubtful(question: Question, answer: Answer, refusal: Refusal) -> bool:
    """Whether the real value of an encrypted field or a variable might not be refused."""
    if not question.unknown_places:
        return False
    if refusal.reason is Reason.BAD_REQUEST:
        return True
    if not refusal.path.text:
        words = set(re.findall(r"[\w-]+", answer.expressions or refusal.detail))
        return any(_keys(place) & words for place in question.unknown_places)
    # Offline, the rules of a CRD are run apart from such values, which is exact.
    if question.crd:
        return True
    # Nothing stands in for a whole list or mapping, and any other field may need that.
    if any(value_at(question.data, place, "") is None for place in question.unknown_places):
        return True
    is_by_name = refusal.reason is Reason.NOT_FOUND
    if is_by_name and any(place[-1] == "name" for place in question.unknown_places):
        return True
    place = field_place(question.data, refusal.path.text)
    return _rests_on_stand_in(question, place, refusal.detail.removeprefix(refusal.path.text))


def _rests_on_stand_in(question: Question, at: DataPath, message: str) -> bool:
    """Whether a message is about a stand-in or what holds one, or speaks of one's field."""
    # The server names some fields by a path that the object does not have.
    while at[1:] and value_at(question.data, at[:-1]) is None:
        at = at[:-1]
    words = set(re.findall(r"[\w-]+", message)) - {"name", "value"}
    return any(
        place[: len(at)] == at or at[: len(place)] == place or _keys(place) & words
        for place in question.unknown_places
    )


def _keys(place: DataPath) -> set[Any]:
    """The words by which a rule would speak of a field."""
    keys = [part for part in place if isinstance(part, str)]
    return {*keys[-2:], *({"selector"} & {*keys})} - {"spec", "metadata"}
