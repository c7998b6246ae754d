import base64
import json

import pytest

from tests.gates.situations.model import merged
from tests.support.paths import ROOT
from upgradegate._server.admission.review import (
    MAX_BODY_BYTES,
    BadReview,
    parse_review,
    render_review,
)
from upgradegate._server.admission.verdict import Outcome, Verdict

REVIEW = json.loads((ROOT / "examples/reviews/overlapping-upgrade.json").read_text())


def body(**request):
    return json.dumps(merged(REVIEW, {"request": request})).encode()


def response(verdict):
    return json.loads(render_review("abc", verdict))["response"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "cannot be read as JSON"),
        (b"\xff{}", "cannot be read as JSON"),
        (b"[" * 1025 + b"]" * 1025, "limit"),
        (b"[]", "not an AdmissionReview"),
        (body().replace(b"admission.k8s.io/v1", b"admission.k8s.io/v1beta1"), "k8s.io/v1"),
        (json.dumps({**REVIEW, "request": 1}).encode(), "has no request"),
        (body(uid=None), "request.uid is missing"),
        (body(uid=7), "request.uid must be a string"),
        (body(operation="PATCH"), "request.operation must be one of"),
        (body(kind={"kind": []}), "request.kind.kind must be a string"),
        (body(kind=None), "request.kind must name"),
        (body(object="x"), "request.object must be an object"),
        (body(object=None), "request.object is missing"),
        (body(oldObject=None), "request.oldObject is missing"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_body_is_refused_with_its_cause(content, cause):
    with pytest.raises(BadReview, match=cause) as refusal:
        parse_review(content)

    assert refusal.value.status == 400


def test_two_maximal_objects_fit_and_more_does_not():
    large = {"padding": "x" * 3 * 2**20}

    assert parse_review(body(object=large, oldObject=large)).kind == "ClusterVersion"
    with pytest.raises(BadReview, match="7 MiB") as refusal:
        parse_review(body().ljust(MAX_BODY_BYTES + 1))
    assert refusal.value.status == 413


def test_a_denial_has_its_code_and_message():
    status = {"code": 403, "reason": "Forbidden", "message": "no"}

    assert response(Verdict("a", Outcome.DENIED, "no")) == {
        "uid": "abc",
        "allowed": False,
        "status": status,
    }


def test_a_patch_is_encoded():
    patch = [{"op": "add", "path": "/a", "value": 1}]

    answer = response(Verdict("a", Outcome.PATCHED, patch=patch))

    assert (answer["patchType"], json.loads(base64.b64decode(answer["patch"]))) == (
        "JSONPatch",
        patch,
    )


def test_a_warning_holds_no_control_character():
    assert response(Verdict(warnings=("a\x1b[2Jb\n",)))["warnings"] == [r"a\x1b[2Jb\n"]
