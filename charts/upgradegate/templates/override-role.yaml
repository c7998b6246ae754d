{{- if .Values.overrides.requirePermission }}
{{- $resources := list }}
{{- range include "upgradegate.enabledGates" . | fromJsonArray }}
  {{- $sources := include "upgradegate.overrideSources" (dict "root" $ "gate" .) | fromJsonArray }}
  {{- $resources = concat $resources .resources $sources }}
{{- end }}
{{- $rules := include "upgradegate.grant" (dict "resources" $resources "verb" "override") | fromJsonArray }}
# Bound to nobody, and part of no built-in role.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "upgradegate.name" . }}-override
  labels: {{- include "upgradegate.labels" (dict "root" . "component" "override") | nindent 4 }}
rules: {{- uniq $rules | toYaml | nindent 2 }}
{{- end }}
