{{- if .Values.monitoring.alerts }}
{{- $name := include "upgradegate.name" . }}
{{- $webhook := printf "namespace=%q,job=\"%s-webhook\"" .Release.Namespace $name }}
{{- $reconcile := printf "namespace=%q,job=\"%s-reconcile\"" .Release.Namespace $name }}
{{- $crashes := printf "upgradegate_decisions_total{%s,outcome=\"error\"}" $webhook }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- $metadata := include "upgradegate.metadata" (dict "root" . "component" "alerts") | fromYaml }}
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
            description: Held objects are not released, migrated revisions get no status, and self-managed certificates are not renewed.
        - alert: UpgradegateCertificateExpiring
          expr: min(upgradegate_certificate_expiry_timestamp_seconds{ {{- $webhook -}} }) - time() < 14 * 86400
          for: 1h
          labels: {severity: warning}
          annotations:
            summary: The upgradegate webhook's certificate expires within 14 days.
            description: Run `upgradegate doctor`.
        - alert: UpgradegateRuleFailing
          expr: {{ include "upgradegate.risenByRule" $crashes | quote }}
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
        - alert: UpgradegateOverridden
          expr: {{ include "upgradegate.risenByRule" (printf "upgradegate_overrides_total{%s}" $webhook) | quote }}
          labels: {severity: warning}
          annotations:
            summary: {{`An override got a write past the gate {{ $labels.rule }}.`}}
            description: >-
              Run `kubectl get events -A --field-selector reason=UpgradeOverridden`, or read the webhook's log.
        {{- if include "upgradegate.surveySeconds" . }}
        - alert: UpgradegateRolloutStuck
          expr: >-
            max by (gate, kind, object_namespace, object) (upgradegate_rollout_age_seconds{ {{- $reconcile -}} })
            > {{ .Values.monitoring.stuckAfterSeconds | int64 }}
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: >-
              {{`The rollout of {{ $labels.kind }}`}}
              {{`{{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.object }} has not finished.`}}
            description: Run `upgradegate status` to see what it waits for.
        - alert: UpgradegateHoldOld
          expr: >-
            max by (gate, object_namespace) (upgradegate_hold_age_seconds{ {{- $reconcile -}} })
            > {{ .Values.monitoring.stuckAfterSeconds | int64 }}
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: >-
              {{`An object of the gate {{ $labels.gate }}{{ with $labels.object_namespace }} in {{ . }}{{ end }}`}}
              has been held for a long time.
            description: Run `upgradegate status` to see what it waits for.
        - alert: UpgradegateGroupHalted
          expr: max by (group) (upgradegate_group_halted{ {{- $reconcile -}} }) == 1
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: {{`A failed rollout keeps the group {{ $labels.group }} from upgrading.`}}
            description: Run `upgradegate status`, and fix or roll back the object that has failed.
        - alert: UpgradegateSurveyFailing
          expr: max by (gate) (upgradegate_survey_success{ {{- $reconcile -}} }) == 0
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: {{`The rollout gauges of the gate {{ $labels.gate }} are out of date.`}}
            description: The log of upgradegate reconcile has the cause. Run `upgradegate doctor`.
        {{- end }}
{{- end }}

{{- /*
PromQL: the rules for which a counter rose in the last 15 minutes. Takes its selector.
`increase` cannot see what a new pod counted before its first scrape, so the second term does.
A new Prometheus can therefore report an old override or crash once.
*/}}
{{- define "upgradegate.risenByRule" -}}
sum by (rule) (increase({{ . }}[15m]) > 0 or ({{ . }} > 0 unless last_over_time({{ . }}[1d] offset 15m)))
{{- end -}}
