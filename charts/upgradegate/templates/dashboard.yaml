{{- if .Values.monitoring.dashboard }}
{{- $name := include "upgradegate.name" . }}
{{- $dashboard := .Files.Get "dashboards/upgradegate.json" | fromJson }}
{{- $digest := printf "%s/%s" .Release.Namespace $name | sha256sum | trunc 8 }}
{{- $_ := set $dashboard "uid" (printf "upgradegate-%s" $digest) }}
{{- $constants := dict "namespace" .Release.Namespace "release" $name }}
{{- range $dashboard.templating.list }}
  {{- if hasKey $constants .name }}
    {{- $_ := set . "query" (get $constants .name) }}
  {{- end }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- $metadata := include "upgradegate.metadata" (dict "root" . "component" "dashboard") | fromYaml }}
  {{- $forSidecar := dict "labels" (dict "grafana_dashboard" "1") }}
  {{- merge $metadata (dict "labels" .Values.monitoring.labels) $forSidecar | toYaml | nindent 2 }}
data:
  {{ $name }}.json: {{ toJson $dashboard | quote }}
{{- end }}
