{{- if .Values.monitoring.serviceMonitor }}
apiVersion: v1
kind: Service
metadata: {{- include "upgradegate.metadata" (dict "root" . "component" "reconcile") | nindent 2 }}
spec:
  selector: {{- include "upgradegate.selector" (dict "root" . "component" "reconcile") | nindent 4 }}
  ports:
    - {name: metrics, port: 9464, targetPort: metrics}
{{- range list "webhook" "reconcile" }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- $metadata := include "upgradegate.metadata" (dict "root" $ "component" .) | fromYaml }}
  {{- merge $metadata (dict "labels" $.Values.monitoring.labels) | toYaml | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "upgradegate.selector" (dict "root" $ "component" .) | nindent 6 }}
  endpoints:
    {{- if eq . "webhook" }}
    - port: https
      scheme: https
      # The scrape carries no credentials, and must go on when the certificate has expired.
      tlsConfig: {insecureSkipVerify: true}
    {{- else }}
    - port: metrics
    {{- end }}
{{- end }}
{{- end }}
