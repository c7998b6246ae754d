{{- if .Values.monitoring.alerts }}
{{- $name := include "upgradegate.name" . }}
{{- $webhook := printf "namespace=%q,job=\"%s-webhook\"" .Release.Namespace $name }}
{{- $reconcile := printf "namespace=%q,job=\"%s-reconcile\"" .Release.Namespace $name }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- $metadata := include "upgradegate.metadata" (list . "alerts") | fromYaml }}
  {{- merge $metadata (dict "labels" .Values.monitoring.labels) | toYaml | nindent 2 }}
spec:
  groups:
    - name: upgradegate
      rules:
        - alert: UpgradegateWebhookDown
          expr: absent(up{ {{- $webhook -}} } == 1)
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: No upgradegate webhook is up, so gated upgrades are refused.
            description: Run `upgradegate doctor`.
        - alert: UpgradegateReconcileDown
          expr: absent(up{ {{- $reconcile -}} } == 1)
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: upgradegate reconcile is not running.
            description: Migrated revisions get no status, and self-managed certificates are not renewed.
        - alert: UpgradegateCertificateExpiring
          expr: min(upgradegate_certificate_expiry_timestamp_seconds{ {{- $webhook -}} }) - time() < 14 * 86400
          for: 1h
          labels: {severity: warning}
          annotations:
            summary: The upgradegate webhook's certificate expires within 14 days.
            description: Run `upgradegate doctor`.
        - alert: UpgradegateRuleFailing
          expr: sum by (rule) (increase(upgradegate_decisions_total{ {{- $webhook -}} ,outcome="error"}[15m])) > 0
          labels: {severity: warning}
          annotations:
            summary: An upgradegate rule failed on a request.
            description: The webhook's log has the exception.
        - alert: UpgradegateReconcileFailing
          expr: sum(increase(upgradegate_reconcile_errors_total{ {{- $reconcile -}} }[10m])) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: upgradegate reconcile cannot read or write revisions.
            description: Its log has the API's answer. Run `upgradegate doctor`.
{{- end }}
