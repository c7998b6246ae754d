"""AdmissionReview bodies, in and out."""

import base64
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any, TypeVar

import orjson

from upgradegate._kube.objects import JsonObject
from upgradegate._kube.text import printable
from upgradegate._server.admission.harm import safe_for_flux
from upgradegate._server.admission.verdict import Verdict

# A review holds two objects, and the apiserver accepts 3 MiB for each.
MAX_BODY_BYTES = 7 * 2**20
# Decoding costs memory by the value. Two objects of etcd's 1.5 MiB have fewer, at 13 bytes each.
MAX_VALUES = 250_000

# Each value but the outermost follows a comma, or a bracket that opens something.
_UP_TO_A_VALUE = rb'(?:[^",\[{]++|"(?:[^"\\]++|\\.)*+"|\{\}|\[\])*+[,\[{]'
_TOO_MANY_VALUES = re.compile(rb"(?:%b){%d}+" % (_UP_TO_A_VALUE, MAX_VALUES))

_HEADER = {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview"}
_OPERATIONS = ("CREATE", "UPDATE", "DELETE", "CONNECT")
_TYPE_NAMES = {str: "a string", dict: "an object", bool: "a boolean", list: "a list"}
_Value = TypeVar("_Value", str, bool, JsonObject, list[object])


class BadReview(Exception):
    """A body that cannot be answered with a review. `status` is the HTTP status to send."""

    def __init__(self, cause: str, status: int = HTTPStatus.BAD_REQUEST) -> None:
        super().__init__(cause)
        self.status = status


@dataclass(frozen=True, slots=True)
class Request:
    """One write. An object that the operation does not have is empty."""

    uid: str
    operation: str
    group: str
    version: str
    kind: str
    object: JsonObject
    old_object: JsonObject
    name: str = ""
    namespace: str = ""
    subresource: str = ""
    user: str = ""
    dry_run: bool = False
    # When the caller stops listening, on the monotonic clock.
    deadline: float = math.inf
    plural: str = ""
    # False if the apiserver found that the user lacks a permission that this write may need.
    may_override: bool = True
    # False if the entry that sent it is not among those that keep a hold.
    may_hold: bool = True
    user_info: JsonObject = field(default_factory=dict)
    groups: Sequence[Any] = ()


def check_size(length: int) -> None:
    if length > MAX_BODY_BYTES:
        cause = f"the body is larger than the limit of {MAX_BODY_BYTES // 2**20} MiB"
        raise BadReview(cause, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)


def count_values(body: bytes) -> int:
    """Bound a body's JSON values from above, undecoded. Raises BadReview past either limit."""
    check_size(len(body))
    # This also counts the marks inside strings, so it alone refuses nothing.
    count = 1 + len(body) - len(body.translate(None, b",[{"))
    if count > MAX_VALUES and _TOO_MANY_VALUES.match(body):
        cause = f"the body holds more JSON values than the limit of {MAX_VALUES:,}"
        raise BadReview(cause, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
    return min(count, MAX_VALUES)


def parse_review(body: bytes, deadline: float = math.inf) -> Request:
    """Read a review's request. Raises BadReview, also for nesting past 1,024 levels."""
    check_size(len(body))
    try:
        review = orjson.loads(body)
    except orjson.JSONDecodeError as error:
        raise BadReview(f"the body cannot be read as JSON: {error}") from error
    if not isinstance(review, dict) or any(review.get(key) != _HEADER[key] for key in _HEADER):
        raise BadReview("the body is not an AdmissionReview of admission.k8s.io/v1")
    if not isinstance(review.get("request"), dict):
        raise BadReview("the AdmissionReview has no request")
    return _read_request(review["request"], deadline)


def render_review(uid: str, verdict: Verdict) -> bytes:
    response: JsonObject = {"uid": uid, "allowed": verdict.allowed}
    if not verdict.allowed:
        reason = "Forbidden" if verdict.code == HTTPStatus.FORBIDDEN else "InternalError"
        message = safe_for_flux(printable(verdict.message))
        response["status"] = {"code": verdict.code, "reason": reason, "message": message}
    elif verdict.patch:
        response["patchType"] = "JSONPatch"
        response["patch"] = base64.b64encode(orjson.dumps(verdict.patch)).decode()
    if verdict.warnings:
        # The apiserver drops a warning that holds a control character.
        response["warnings"] = [printable(warning) for warning in verdict.warnings]
    if verdict.audit:
        response["auditAnnotations"] = {key: printable(text) for key, text in verdict.audit.items()}
    return orjson.dumps({**_HEADER, "response": response})


def _read_request(fields: JsonObject, deadline: float) -> Request:
    kind, user = _field(fields, "kind", {}), _field(fields, "userInfo", {})
    request = Request(
        uid=_field(fields, "uid", ""),
        operation=_field(fields, "operation", ""),
        group=_field(kind, "group", "", "request.kind"),
        version=_field(kind, "version", "", "request.kind"),
        kind=_field(kind, "kind", "", "request.kind"),
        object=_field(fields, "object", {}),
        old_object=_field(fields, "oldObject", {}),
        name=_field(fields, "name", ""),
        namespace=_field(fields, "namespace", ""),
        subresource=_field(fields, "subResource", ""),
        user=_field(user, "username", "", "request.userInfo"),
        user_info=user,
        groups=_field(user, "groups", [], "request.userInfo"),
        dry_run=_field(fields, "dryRun", False),
        deadline=deadline,
        plural=_field(_field(fields, "resource", {}), "resource", "", "request.resource"),
    )
    if not request.uid:
        raise BadReview("request.uid is missing")
    if request.operation not in _OPERATIONS:
        raise BadReview(f"request.operation must be one of {', '.join(_OPERATIONS)}")
    if not (request.kind and request.version):
        raise BadReview("request.kind must name a version and a kind")
    if request.operation in ("CREATE", "UPDATE") and not request.object:
        raise BadReview(f"request.object is missing from this {request.operation}")
    if request.operation == "UPDATE" and not request.old_object:
        raise BadReview("request.oldObject is missing from this UPDATE")
    return request


def _field(fields: JsonObject, key: str, default: _Value, owner: str = "request") -> _Value:
    value: Any = fields.get(key)
    if value is None:
        return default
    if not isinstance(value, type(default)):
        raise BadReview(f"{owner}.{key} must be {_TYPE_NAMES[type(default)]}")
    return value
