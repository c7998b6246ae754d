{{- if not .Values.webhook.url }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "upgradegate.metadata" (list . "config") | nindent 2 }}
data: {{- include "upgradegate.configData" . | nindent 2 }}
{{- end }}
