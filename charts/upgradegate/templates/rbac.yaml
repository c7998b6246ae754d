{{- if not .Values.webhook.url }}
{{- $name := include "upgradegate.name" . }}
{{- $migration := include "upgradegate.migration" . | fromYaml }}
{{- $lookups := include "upgradegate.lookupRules" . | fromJsonArray }}
{{- range $lookups }}
  {{- if and (has "" .apiGroups) (has "secrets" .resources) }}
    {{- fail "customGates: a gate that looks up Secrets would let the webhook read every Secret" }}
  {{- end }}
{{- end }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}-webhook
  labels: {{- include "upgradegate.labels" (dict "root" . "component" "webhook") | nindent 4 }}
rules:
  {{- range $lookups }}
  - {{ toJson . }}
  {{- end }}
  - apiGroups: [{{ $migration.group }}]
    resources: {{ prepend $migration.resources "clusterextensions" | toJson }}
    verbs: [get]
  # Every namespace has this one, and it holds nothing secret. Its uid is a probe's proof.
  - {apiGroups: [""], resources: [configmaps], resourceNames: [kube-root-ca.crt], verbs: [get]}
  - {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
  - {apiGroups: [helm.toolkit.fluxcd.io], resources: [helmreleases], verbs: [get]}
  {{- if .Values.recordEvents }}
  - {apiGroups: [""], resources: [events], verbs: [create]}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}-reconcile
  labels: {{- include "upgradegate.labels" (dict "root" . "component" "reconcile") | nindent 4 }}
rules:
  - apiGroups: [{{ $migration.group }}]
    resources: {{ toJson $migration.resources }}
    verbs: [get, list, watch]
  - apiGroups: [{{ $migration.group }}]
    resources: {{ toJson $migration.statusResources }}
    verbs: [update, patch]
  {{- $reads := include "upgradegate.watchingRules" . | fromJsonArray }}
  {{- if include "upgradegate.surveySeconds" . }}
    {{- $reads = concat $reads (include "upgradegate.surveyRules" . | fromJsonArray) }}
  {{- end }}
  {{- range uniq $reads }}
  - {{ toJson . }}
  {{- end }}
{{- if eq .Values.tls.mode "SelfManaged" }}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [{{ $name }}]
    verbs: [get, watch, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "upgradegate.metadata" (dict "root" . "component" "reconcile") | nindent 2 }}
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
metadata: {{- include "upgradegate.metadata" (dict "root" . "component" "reconcile") | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}-reconcile}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}-reconcile, namespace: {{ .Release.Namespace | quote }}}
{{- end }}
{{- range list "webhook" "reconcile" }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "upgradegate.metadata" (dict "root" $ "component" .) | nindent 2 }}
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}-{{ . }}
  labels: {{- include "upgradegate.labels" (dict "root" $ "component" .) | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}-{{ . }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}-{{ . }}, namespace: {{ $.Release.Namespace | quote }}}
{{- end }}
{{- end }}
