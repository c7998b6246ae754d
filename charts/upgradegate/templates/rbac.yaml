{{- if not .Values.webhook.url }}
{{- $name := include "upgradegate.name" . }}
{{- $migration := include "upgradegate.migration" . | fromYaml }}
{{- $lookups := include "upgradegate.lookupRules" . | fromYamlArray }}
{{- range $lookups }}
  {{- if and (has "" .apiGroups) (has "secrets" .resources) }}
    {{- fail "customGates: a gate that looks up Secrets would let the webhook read every Secret" }}
  {{- end }}
{{- end }}
{{- $migrated := dict "apiGroups" (list $migration.group) "resources" (prepend $migration.resources "clusterextensions") "verbs" (list "get") }}
{{- /* Every namespace has this one, and it holds nothing secret. Its uid is a probe's proof. */}}
{{- $proof := dict "apiGroups" (list "") "resources" (list "configmaps") "resourceNames" (list "kube-root-ca.crt") "verbs" (list "get") }}
{{- $rights := dict "apiGroups" (list "authorization.k8s.io") "resources" (list "subjectaccessreviews") "verbs" (list "create") }}
{{- $releases := dict "apiGroups" (list "helm.toolkit.fluxcd.io") "resources" (list "helmreleases") "verbs" (list "get") }}
{{- $rules := concat $lookups (list $migrated $proof $rights $releases) }}
{{- if include "upgradegate.recordsEvents" . }}
  {{- $rules = append $rules (dict "apiGroups" (list "") "resources" (list "events") "verbs" (list "create")) }}
{{- end }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}-webhook
  labels: {{- include "upgradegate.labels" (list . "webhook") | nindent 4 }}
rules: {{- uniq $rules | toYaml | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}-reconcile
  labels: {{- include "upgradegate.labels" (list . "reconcile") | nindent 4 }}
rules:
  - apiGroups: [{{ $migration.group }}]
    resources: {{ toJson $migration.resources }}
    verbs: [get, list, watch]
  - apiGroups: [{{ $migration.group }}]
    resources: {{ toJson $migration.statusResources }}
    verbs: [update, patch]
{{- if include "upgradegate.surveySeconds" . }}
  {{- range include "upgradegate.surveyRules" . | fromJsonArray }}
  - {{ toJson . }}
  {{- end }}
{{- end }}
{{- if eq .Values.tls.mode "SelfManaged" }}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [{{ $name }}]
    verbs: [get, watch, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "upgradegate.metadata" (list . "reconcile") | nindent 2 }}
rules:
  # RBAC cannot limit `create` to a name.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [{{ include "upgradegate.secretName" . }}]
    verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "upgradegate.metadata" (list . "reconcile") | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}-reconcile}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}-reconcile, namespace: {{ .Release.Namespace | quote }}}
{{- end }}
{{- range list "webhook" "reconcile" }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "upgradegate.metadata" (list $ .) | nindent 2 }}
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}-{{ . }}
  labels: {{- include "upgradegate.labels" (list $ .) | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}-{{ . }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}-{{ . }}, namespace: {{ $.Release.Namespace | quote }}}
{{- end }}
{{- end }}
