"""Saving and restoring what kube-apiserver has stored."""

from base64 import b64decode, b64encode

_REGISTRY = {
    "key": b64encode(b"/registry/").decode(),
    "range_end": b64encode(b"/registry0").decode(),
}
# The apiserver renews this lease itself.
_HEARTBEAT = b"/registry/leases/kube-system/apiserver-"


def snapshot(etcd, *, keys_only=False):
    """Each key's value, both in base64."""
    entries = etcd.call("range", _REGISTRY | {"keys_only": keys_only})["kvs"]
    return {
        entry["key"]: entry.get("value")
        for entry in entries
        if not b64decode(entry["key"]).startswith(_HEARTBEAT)
    }


def restore(etcd, saved):
    """No finalizer or webhook can hold this up, and the apiserver's watches see each change.

    Each is a revision of its own, or a watch that resumed within one would miss the rest of it.
    """
    # What a long run has stored is more than the gateway's 4 MiB, so it is deleted unread.
    for key in snapshot(etcd, keys_only=True):
        if key not in saved:
            etcd.call("deleterange", {"key": key})
    for key, value in sorted(saved.items() - snapshot(etcd).items()):
        etcd.call("put", {"key": key, "value": value})
