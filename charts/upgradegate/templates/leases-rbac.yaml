{{- if not .Values.webhook.url }}
{{- $name := include "upgradegate.name" . }}
{{- $hasGroups := include "upgradegate.groups" . | fromJson }}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "upgradegate.metadata" (dict "root" . "component" "claims") | nindent 2 }}
rules:
  # RBAC cannot limit `create` to a name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames:
      {{- range until 8 }}
      - {{ $name }}-claims-{{ . }}
      {{- end }}
    verbs: [get, update]
  {{- if $hasGroups }}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [{{ $name }}-claims-roster], verbs: [get]}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "upgradegate.metadata" (dict "root" . "component" "claims") | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}-claims}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}-webhook, namespace: {{ .Release.Namespace | quote }}}
{{- if $hasGroups }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "upgradegate.metadata" (dict "root" . "component" "roster") | nindent 2 }}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [{{ $name }}-claims-roster], verbs: [get, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "upgradegate.metadata" (dict "root" . "component" "roster") | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}-roster}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}-reconcile, namespace: {{ .Release.Namespace | quote }}}
{{- end }}
{{- end }}
