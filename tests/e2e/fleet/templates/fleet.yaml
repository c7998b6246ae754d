{{- define "workload" }}
---
apiVersion: apps/v1
kind: {{ .kind }}
metadata:
  name: {{ .name }}
  labels: {upgradegate/gate: enabled, tier: {{ .tier }}}
spec:
  selector:
    matchLabels: {app: {{ .name }}}
  template:
    metadata:
      labels: {app: {{ .name }}}
      annotations: {release: {{ quote .values.release }}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: main
          image: {{ quote .values.image }}
          command: [sh, -c, {{ if .values.crashes }}exit 1{{ else }}sleep 86400{{ end }}]
          startupProbe: {exec: {command: ["true"]}, initialDelaySeconds: 2, periodSeconds: 1, timeoutSeconds: 20, failureThreshold: 30}
{{- end }}
{{- if .Values.database }}
  {{- include "workload" (dict "kind" "StatefulSet" "name" "database" "tier" "database" "values" .Values) }}
{{- end }}
{{- range until (int .Values.services) }}
  {{- include "workload" (dict "kind" "Deployment" "name" (print "service-" .) "tier" $.Values.tier "values" $.Values) }}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: upgraded
  annotations: {helm.sh/hook: post-upgrade}
data: {release: {{ quote .Values.release }}}
