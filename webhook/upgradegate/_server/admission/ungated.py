"""Noticing that the apiserver calls for a gate that this server does not have.

The chart registers only the writes that some rule is about. Helm changes that registration at once
and the pods one by one, so for a while an old pod is asked about a gate that it never loaded.
"""

from collections.abc import Iterable

from upgradegate._gates.config.overlay import Overlay
from upgradegate._gates.coverage import is_covered
from upgradegate._gates.gate import Gate
from upgradegate._kube.objects import value_at
from upgradegate._server.admission.review import Request
from upgradegate._server.admission.verdict import Outcome, Verdict


def check(gates: Iterable[Gate], overlays: Iterable[Overlay], request: Request) -> Verdict | None:
    """Takes the rules for the write's kind. None if one of them explains the call."""
    new, old = request.object, request.old_object
    if any(is_covered(gate, new) or is_covered(gate, old) for gate in gates):
        return None
    paths = (path for overlay in overlays for path in overlay.constrained)
    if any(value_at(new, path) != value_at(old, path) for path in paths):
        return None
    message = (
        f"this was not gated: the pod that answered has no gate for this {request.kind}. "
        "If one was just added, it holds once every webhook pod has been replaced"
    )
    return Verdict(outcome=Outcome.WARNED, message=message, warnings=(message,))
