{{- $name := include "upgradegate.name" . }}
{{- $labels := include "upgradegate.labels" (dict "root" . "component" "freezes") }}
{{- if .Values.freezes.installCrd }}
{{- /* Helm never upgrades what is in crds/. Deleting the CRD would delete every Freeze. */}}
{{- $crd := .Files.Get "definitions/freezes.policy.upgradegate.yaml" | fromYaml }}
{{- $_ := set $crd.metadata "labels" (fromYaml $labels) }}
{{- $_ := set $crd.metadata "annotations" (dict
  "helm.sh/resource-policy" "keep"
  "argocd.argoproj.io/sync-options" "Delete=false,Prune=false"
) }}
{{ toYaml $crd }}
{{- end }}
{{- $reads := list "get" "list" "watch" }}
{{- $writes := list "create" "update" "patch" "delete" "deletecollection" }}
{{- range $role, $verbs := dict "view" $reads "admin" (concat $reads $writes) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}-freeze-{{ $role }}
  labels: {{- $labels | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-{{ $role }}: "true"
rules:
  - {apiGroups: [policy.upgradegate], resources: [freezes], verbs: {{ toJson $verbs }}}
{{- end }}
{{- with .Values.freezes.readerGroups }}
---
# The Freezes of this namespace bind every team, and `status` reads them with its user's rights.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "upgradegate.metadata" (dict "root" $ "component" "freezes") | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}-freeze-view}
subjects:
  {{- range . }}
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: {{ quote . }}}
  {{- end }}
{{- end }}
