"""Reaching the Kubernetes API: credentials and requests."""

from upgradegate._kube.client.accounts import Account, is_allowed
from upgradegate._kube.client.connection import connect, connect_like_kubectl
from upgradegate._kube.client.rest import (
    APPLY_PATCH,
    MERGE_PATCH,
    ApiError,
    Client,
    group_path,
    resource_path,
)
