"""Telling pods that are still starting from pods that will not start."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from upgradegate._commands.live.installed import OURS
from upgradegate._kube.client.rest import ApiError, Client, resource_path
from upgradegate._kube.objects import JsonObject

_TIME_TO_START = timedelta(minutes=5)
# For the Service's endpoints and the caBundle to follow the first ready pod.
_TIME_TO_SETTLE = timedelta(seconds=15)


def starting_deployments(client: Client) -> Iterator[str]:
    with suppress(ApiError):
        for deployment in client.items(resource_path("apps", "v1", "deployments"), OURS):
            if is_starting(deployment, datetime.now(UTC)):
                yield f"the Deployment {deployment['metadata']['name']} to start"


def is_starting(deployment: JsonObject, now: datetime) -> bool:
    status = deployment.get("status", {})
    changes = [deployment["metadata"]["creationTimestamp"]]
    for condition in status.get("conditions", ()):
        if condition.get("reason") == "ProgressDeadlineExceeded":
            return False
        changes.append(condition.get("lastUpdateTime") or changes[0])
    patience = _TIME_TO_SETTLE if status.get("readyReplicas") else _TIME_TO_START
    is_recent = now - max(map(datetime.fromisoformat, changes)) < patience
    return is_recent and deployment["spec"]["replicas"] > 0
