"""An AdmissionReview in, a verdict out: the webhook's rules, with no HTTP and no cluster."""

from upgradegate._server.admission.gating import verdict_of
from upgradegate._server.admission.harm import (
    FLUX_GROUP,
    RELEASE_NAME,
    RELEASE_NAMESPACE,
    harm_of_refusing,
    remediates,
    uninstalls_after,
)
from upgradegate._server.admission.offline import ObjectsLookup, write_request
from upgradegate._server.admission.policy import Policy
from upgradegate._server.admission.probe_config import CustomGate, Setup, read_setups
from upgradegate._server.admission.probe_turns import MOST_OBJECTS, Turn, read_turns, write_question
from upgradegate._server.admission.review import (
    MAX_BODY_BYTES,
    BadReview,
    Request,
    check_size,
    count_values,
    parse_review,
    render_review,
)
from upgradegate._server.admission.verdict import Outcome, Verdict
