"""`pods.summarise`, on the pod statuses that the workload suites have no recording of."""

import pytest

from tests.support.workloads import workload
from upgradegate._gates.natives.pod_summaries import summarise
from upgradegate._kube.cel.errors import EvaluationError
from upgradegate._kube.cel.values import Timestamp

A_MINUTE_ON = Timestamp(60 * 10**9)
EXITED = {"terminated": {"exitCode": 3}}


def summary_of(status, **spec):
    pod = {
        "metadata": {"name": "web-0", "creationTimestamp": "1970-01-01T00:00:00Z"},
        "status": status,
    }
    return summarise([pod], workload("StatefulSet", "1", **spec), A_MINUTE_ON)[0]


@pytest.mark.parametrize("key", ["containerStatuses", "initContainerStatuses"])
@pytest.mark.parametrize(
    ("container", "fault"),
    [
        ({"state": {"waiting": {"reason": "PodInitializing"}}}, ""),
        ({"state": {"waiting": {"reason": "ImagePullBackOff"}}}, "reports ImagePullBackOff"),
        ({"state": EXITED}, ""),
        ({"state": EXITED, "restartCount": 1}, "keeps exiting, last with code 3"),
        ({"lastState": EXITED, "restartCount": 2}, "keeps exiting, last with code 3"),
        ({"state": EXITED, "restartCount": 5, "ready": True}, ""),
    ],
)
def test_a_containers_fault(key, container, fault):
    assert summary_of({key: [container]})["fault"] == (fault and f"pod web-0, which {fault}")


@pytest.mark.parametrize(("seconds", "is_starting"), [(10, False), (11, True)])
def test_a_ready_pod_is_starting_until_it_is_available(seconds, is_starting):
    ready = {"type": "Ready", "status": "True", "lastTransitionTime": "1970-01-01T00:00:50Z"}

    assert summary_of({"conditions": [ready]}, minReadySeconds=seconds)["starting"] is is_starting


@pytest.mark.parametrize("pod", [1, {}, {"metadata": {"name": "a", "creationTimestamp": "noon"}}])
def test_what_is_no_pod_is_an_error_in_cel(pod):
    assert isinstance(summarise([pod], workload("DaemonSet", "1"), A_MINUTE_ON), EvaluationError)
