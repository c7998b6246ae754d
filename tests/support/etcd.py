"""Saving, restoring and adding to what kube-apiserver has stored, through etcd's JSON gateway."""

from base64 import b64decode, b64encode

import urllib3

_REGISTRY = {
    "key": b64encode(b"/registry/").decode(),
    "range_end": b64encode(b"/registry0").decode(),
}
# The apiserver renews this lease itself.
_HEARTBEAT = b"/registry/leases/kube-system/apiserver-"
_PUTS_AT_ONCE = 50


def snapshot(url, *, keys_only=False):
    """Each key's value, both in base64."""
    entries = _call(url, "range", _REGISTRY | {"keys_only": keys_only})["kvs"]
    return {
        entry["key"]: entry.get("value")
        for entry in entries
        if not b64decode(entry["key"]).startswith(_HEARTBEAT)
    }


def restore(url, saved):
    """No finalizer or webhook can hold this up, and the apiserver's watches see each change.

    Each is a revision of its own, or a watch that resumed within one would miss the rest of it.
    """
    # What a long run has stored is more than the gateway's 4 MiB, so it is deleted unread.
    for key in snapshot(url, keys_only=True):
        if key not in saved:
            _call(url, "deleterange", {"key": key})
    for key, value in sorted(saved.items() - snapshot(url).items()):
        _call(url, "put", {"key": key, "value": value})


def put_all(url, values):
    """Store bytes by their keys under /registry, far faster than the apiserver would."""
    puts = [
        {"requestPut": {"key": _base64(f"/registry/{key}".encode()), "value": _base64(value)}}
        for key, value in values.items()
    ]
    for start in range(0, len(puts), _PUTS_AT_ONCE):
        _call(url, "txn", {"success": puts[start : start + _PUTS_AT_ONCE]})


def _base64(data):
    return b64encode(data).decode()


def _call(url, method, body):
    reply = urllib3.request("POST", f"{url}/v3/kv/{method}", json=body, timeout=90)
    assert reply.status == 200, reply.data
    return reply.json()
