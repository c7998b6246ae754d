"""The objects that a deployer deletes and creates again, so that any field may change."""

from upgradegate._kube.objects import JsonObject, is_exported, metadata_of, value_at

_HOOKS = ("helm.sh/hook", "argocd.argoproj.io/hook")
# Under any other policy, and under none, a hook is gone before its next run.
_KEEP_A_HOOK = {"hook-failed", "HookFailed"}
_ARGO_OPTIONS = "argocd.argoproj.io/sync-options"


def is_always_recreated(new: JsonObject, old: JsonObject) -> bool:
    """Whether it is a hook, is replaced by force in Argo CD, or is a Job that has expired."""
    if new["kind"] == "CustomResourceDefinition":
        return False
    policies = set().union(*(_listed(new, f"{hook}-delete-policy") for hook in _HOOKS))
    is_hook = any(_listed(new, hook) - {"crd-install"} for hook in _HOOKS)
    options = _listed(new, _ARGO_OPTIONS) | _listed(old, _ARGO_OPTIONS)
    return (
        (is_hook and not (policies and policies <= _KEEP_A_HOOK))
        or {"Replace=true", "Force=true"} <= options
        or _has_expired(old)
    )


def may_be_recreated(new: JsonObject, old: JsonObject) -> bool:
    """Whether Flux recreates it if the server refuses the update, or else never updates it."""
    return (
        _tells_flux(new, "force", "enabled")
        or _tells_flux(old, "force", "enabled")
        or _tells_flux(new, "ssa", "ifnotpresent")
    )


def _has_expired(old: JsonObject) -> bool:
    """An export shows that its Job is still there."""
    is_job = (old.get("apiVersion"), old.get("kind")) == ("batch/v1", "Job")
    has_ttl = value_at(old, ("spec", "ttlSecondsAfterFinished")) is not None
    return is_job and has_ttl and not is_exported(metadata_of(old))


def _listed(obj: JsonObject, annotation: str) -> set[str]:
    text = value_at(obj, ("metadata", "annotations", annotation))
    return set(map(str.strip, text.split(","))) - {""} if isinstance(text, str) else set()


def _tells_flux(obj: JsonObject, name: str, value: str) -> bool:
    key = f"kustomize.toolkit.fluxcd.io/{name}"
    written = (value_at(obj, ("metadata", part, key)) for part in ("annotations", "labels"))
    return any(str(each).lower() == value for each in written)
