"""What a rollout needs to know of each pod. CEL would run out of budget on a large DaemonSet."""

from datetime import datetime
from typing import Any

from upgradegate._kube.cel import EvaluationError, Timestamp
from upgradegate._kube.objects import JsonObject, condition_of

# A Deployment's default, for the kinds that have none.
_DEADLINE_SECONDS = 600
# In a healthy rollout too, a pod may wait a moment for a volume, or for the room of an old pod.
_SCHEDULING_SECONDS = 60
_ORDINARY_WAITS = (None, "ContainerCreating", "PodInitializing")


def summarise(
    pods: list[Any], workload: JsonObject, now: Timestamp
) -> list[JsonObject] | EvaluationError:
    """Return one map for each pod, oldest first. Times are seconds since 1970."""
    try:
        summaries = [_summary(pod, workload["spec"], now.nanos // 10**9) for pod in pods]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        return EvaluationError(f"a pod or its workload is malformed: {error!r}")
    return sorted(summaries, key=lambda summary: summary["createdAt"])


def _summary(pod: JsonObject, workload_spec: JsonObject, now: int) -> JsonObject:
    metadata, readiness = pod["metadata"], condition_of(pod, "Ready")
    created_at = _seconds(metadata.get("creationTimestamp"))
    changed_at = max(created_at, _seconds(readiness.get("lastTransitionTime")))
    deleted_at = _seconds(metadata.get("deletionTimestamp"))
    deadline = workload_spec.get("progressDeadlineSeconds", _DEADLINE_SECONDS)
    is_ready = readiness.get("status") == "True"
    if deleted_at:
        is_starting = False
        fault = "does not terminate" if now > deleted_at + deadline else ""
    elif is_ready:
        is_starting, fault = now < changed_at + workload_spec.get("minReadySeconds", 0), ""
    else:
        # Until a pod is first ready, that condition keeps the time of its start.
        started_at = _seconds(pod.get("status", {}).get("startTime"))
        is_starting = changed_at <= max(created_at, started_at)
        # An Argo Rollout with a workloadRef has no template.
        containers = workload_spec.get("template", {}).get("spec", {}).get("containers", [])
        start_up = max(map(_start_up_seconds, containers), default=0)
        fault = _fault(pod, now - changed_at)
        if not fault and now > changed_at + start_up + deadline:
            fault = f"has been unready for over {deadline} seconds"
    suffix = metadata["name"].rpartition("-")[2]
    return {
        "name": metadata["name"],
        "ordinal": int(suffix) if suffix.isdecimal() else -1,
        "revision": metadata.get("labels", {}).get("controller-revision-hash", ""),
        "createdAt": created_at,
        "readinessChangedAt": changed_at,
        "ready": is_ready,
        "starting": is_starting,
        "terminating": bool(deleted_at),
        "fault": f"pod {metadata['name']}, which {fault}" if fault else "",
    }


def _fault(pod: JsonObject, unready_for: int) -> str:
    """Return what an unready pod reports that waiting is unlikely to cure, if anything."""
    status = pod.get("status", {})
    for container in status.get("initContainerStatuses", []) + status.get("containerStatuses", []):
        if not container.get("ready") and (fault := _container_fault(container)):
            return fault
    scheduling = condition_of(pod, "PodScheduled")
    if scheduling.get("reason") == "Unschedulable" and unready_for > _SCHEDULING_SECONDS:
        return _report(scheduling)
    return ""


def _container_fault(container: JsonObject) -> str:
    state = container.get("state", {})
    if state.get("waiting", {}).get("reason") not in _ORDINARY_WAITS:
        return _report(state["waiting"])
    # One exit may be bad luck. Two are a crash loop, whichever phase of it shows now.
    if container.get("restartCount", 0) + ("terminated" in state) < 2:
        return ""
    last = state.get("terminated") or container.get("lastState", {}).get("terminated")
    return "keeps exiting" + (f", last with code {last['exitCode']}" if last else "")


def _start_up_seconds(container: JsonObject) -> int:
    """Return the time that a container's probes say it may need."""
    readiness, startup = container.get("readinessProbe", {}), container.get("startupProbe", {})
    delays = readiness.get("initialDelaySeconds", 0) + startup.get("initialDelaySeconds", 0)
    return int(delays + startup.get("failureThreshold", 0) * startup.get("periodSeconds", 0))


def _report(state: JsonObject) -> str:
    return ": ".join(filter(None, (f"reports {state['reason']}", state.get("message"))))


def _seconds(text: str | None) -> int:
    return int(datetime.fromisoformat(text).timestamp()) if text else 0
