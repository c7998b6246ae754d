"""The objects that a deployer does not apply: it replaces them, or deletes and creates them."""

from upgradegate._kube.objects import JsonObject, value_at

_HOOKS = ("helm.sh/hook", "argocd.argoproj.io/hook")
# Under any other policy, and under none, a hook is gone before its next run.
_KEEP_A_HOOK = {"hook-failed", "HookFailed"}
_ARGO_OPTIONS = "argocd.argoproj.io/sync-options"


def is_always_recreated(new: JsonObject, old: JsonObject) -> bool:
    """Whether it is a hook, or is replaced by force in Argo CD.

    A Job's time to live does not count: Flux and Argo CD put an expired Job back.
    """
    if new["kind"] == "CustomResourceDefinition":
        return False
    policies = set().union(*(_listed(new, f"{hook}-delete-policy") for hook in _HOOKS))
    is_hook = any(_listed(new, hook) - {"crd-install"} for hook in _HOOKS)
    is_kept = policies and policies <= _KEEP_A_HOOK
    return (is_hook and not is_kept) or {"Replace=true", "Force=true"} <= _argo_options(new, old)


def is_replaced(new: JsonObject, old: JsonObject) -> bool:
    """Whether Argo CD replaces it, where it would otherwise apply it."""
    return "Replace=true" in _argo_options(new, old)


def may_be_recreated(new: JsonObject, old: JsonObject) -> bool:
    """Whether Flux recreates it if the server refuses the update, or else never updates it."""
    return (
        tells_flux(new, "force", "enabled")
        or tells_flux(old, "force", "enabled")
        or tells_flux(new, "ssa", "ifnotpresent")
    )


def _argo_options(new: JsonObject, old: JsonObject) -> set[str]:
    return _listed(new, _ARGO_OPTIONS) | _listed(old, _ARGO_OPTIONS)


def _listed(obj: JsonObject, annotation: str) -> set[str]:
    text = value_at(obj, ("metadata", "annotations", annotation))
    return set(map(str.strip, text.split(","))) - {""} if isinstance(text, str) else set()


def tells_flux(obj: JsonObject, name: str, value: str) -> bool:
    key = f"kustomize.toolkit.fluxcd.io/{name}"
    written = (value_at(obj, ("metadata", part, key)) for part in ("annotations", "labels"))
    return any(str(each).lower() == value for each in written)
