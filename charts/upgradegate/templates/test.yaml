{{- if not .Values.webhook.url }}
{{- $name := include "upgradegate.name" . }}
{{- $component := dict "root" . "component" "test" }}
{{- /* What the pod needs is made before it, and goes when the test has passed. */}}
{{- $forThePod := dict
  "helm.sh/hook" "test"
  "helm.sh/hook-weight" "-1"
  "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded"
}}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "upgradegate.metadata" $component | nindent 2 }}
  annotations: {{- toYaml $forThePod | nindent 4 }}
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "upgradegate.metadata" $component | nindent 2 }}
  annotations: {{- toYaml $forThePod | nindent 4 }}
rules:
  # A dry run takes the rights of the real write. Nothing reads this ConfigMap.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [upgradegate-probe]
    verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "upgradegate.metadata" $component | nindent 2 }}
  annotations: {{- toYaml $forThePod | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}-test}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}-test, namespace: {{ .Release.Namespace | quote }}}
---
apiVersion: v1
kind: Pod
metadata:
  name: {{ $name }}-test
  namespace: {{ .Release.Namespace | quote }}
  {{- $labels := include "upgradegate.labels" $component | fromYaml }}
  labels: {{- merge $labels (.Values.pods.labels | default dict) | toYaml | nindent 4 }}
  {{- $hook := dict "helm.sh/hook" "test" }}
  annotations: {{- merge $hook (.Values.pods.annotations | default dict) | toYaml | nindent 4 }}
spec:
  {{- include "upgradegate.podSpec" $component | nindent 2 }}
  restartPolicy: Never
  containers:
    - name: test
      {{- include "upgradegate.container" . | nindent 6 }}
      args: [doctor, --call-only, {{ $name }}, --wait, 1m]
      resources: {{- toYaml .Values.reconcile.resources | nindent 8 }}
{{- end }}
