#!/usr/bin/env bash
# `helm upgrade`, with the same arguments, once the gates would admit the whole release.
# It needs Helm 3.13 or later. It waits up to ten minutes for another `helm upgrade` of the
# release, and as long again for the gates.
set -euo pipefail
# check would not see these, and would ask another cluster, or as another user.
if [[ " $*" == *" --kube"* || -n ${HELM_KUBEAPISERVER:-}${HELM_KUBETOKEN:-}${HELM_KUBEASUSER:-} ]]; then
  echo "Choose the cluster with KUBECONFIG and HELM_KUBECONTEXT alone." >&2; exit 2
fi
upgrade() {
  release=$(helm upgrade "$@" --dry-run=server --output json) &&
    printf '%s\n' "$release" | upgradegate check --wait 10m --context "${HELM_KUBECONTEXT:-}" - &&
    helm upgrade "$@"
}
log=$(mktemp); trap 'rm -f "$log"' EXIT
busy='^Error: (UPGRADE FAILED: )?(another operation .* is in progress|.*release: already exists)'
until { upgrade "$@" 2>&1 >&3 | tee "$log" >&2; } 3>&1; do
  status=$?
  grep -Eq "$busy" "$log" && ((SECONDS < 600)) || exit $status
  echo "Waiting for the other operation to end." >&2; sleep 5
done
