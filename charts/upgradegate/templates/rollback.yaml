{{- /*
A rollback renders nothing, and runs the hooks of the revision that it restores. So each revision
carries the Job that ends a later one's holds, for the gates whose holds it would not keep. It leaves
those of a gate that this revision lacks, disables, or holds in fewer namespaces: run `upgradegate release`.
*/}}
{{- $holding := include "upgradegate.holdingGates" . | fromJson }}
{{- $gates := dict }}
{{- range include "upgradegate.enabledGates" . | fromJsonArray }}
  {{- if and .hold (not (hasKey $holding .name)) }}
    {{- $_ := set $gates .name . }}
  {{- end }}
{{- end }}
{{- /* `helm template` finds nothing. Its output has no rollback, and kubectl would make these rights last. */}}
{{- $isRelease := lookup "rbac.authorization.k8s.io/v1" "ClusterRole" "" "cluster-admin" }}
{{- if and $gates $isRelease (not .Values.webhook.url) }}
{{- include "upgradegate.releaseJob" (dict "root" . "component" "rollback" "hook" "post-rollback" "gates" $gates) }}
{{- end }}
