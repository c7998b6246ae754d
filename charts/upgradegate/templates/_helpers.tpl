{{/* The start of every object's name. It leaves room for a suffix within 63 characters. */}}
{{- define "upgradegate.name" -}}
{{- $name := .Release.Name | replace "." "-" -}}
{{- if not (contains .Chart.Name .Release.Name) -}}
  {{- $name = printf "%s-%s" $name .Chart.Name | replace "." "-" -}}
{{- end -}}
{{- if regexMatch "^[0-9]" $name -}}
  {{- $name = printf "r%s" $name -}}
{{- end -}}
{{- if gt (len $name) 50 -}}
  {{- $name = printf "%s-%s" (trunc 41 $name) (sha256sum $name | trunc 8) -}}
{{- end -}}
{{- $name -}}
{{- end -}}

{{/* The labels that select a component's pods. Takes a dict of `root` and `component`. */}}
{{- define "upgradegate.selector" -}}
app.kubernetes.io/name: upgradegate
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
app.kubernetes.io/component: {{ .component }}
{{- end -}}

{{/* The labels of a component's objects. Takes the same. */}}
{{- define "upgradegate.labels" -}}
{{ include "upgradegate.selector" . }}
app.kubernetes.io/version: {{ .root.Chart.AppVersion | replace "+" "_" | quote }}
app.kubernetes.io/managed-by: {{ .root.Release.Service }}
{{- end -}}

{{/* The metadata of a component's namespaced object. Takes the same. */}}
{{- define "upgradegate.metadata" -}}
name: {{ include "upgradegate.name" .root }}-{{ .component }}
namespace: {{ .root.Release.Namespace | quote }}
labels: {{- include "upgradegate.labels" . | nindent 2 }}
{{- end -}}

{{/* The name by which the apiserver calls the webhook. */}}
{{- define "upgradegate.host" -}}
{{ include "upgradegate.name" . }}-webhook.{{ .Release.Namespace }}.svc
{{- end -}}

{{/* The certificate's Secret. Each mode has its own, so that a change of mode overwrites nothing. */}}
{{- define "upgradegate.secretName" -}}
{{- $name := include "upgradegate.name" . -}}
{{- $byMode := dict
  "SelfManaged" (printf "%s-tls" $name)
  "CertManager" (printf "%s-issued-tls" $name)
  "ExistingSecret" .Values.tls.secretName
-}}
{{- get $byMode .Values.tls.mode -}}
{{- end -}}

{{/* The certificates in a PEM value, without a BOM or other text. Takes a dict of `key` and `pem`. */}}
{{- define "upgradegate.certificates" -}}
{{- if contains "PRIVATE KEY" .pem -}}
  {{- fail (printf "%s holds a private key; give it certificates only" .key) -}}
{{- end -}}
{{- range regexFindAll "(?s)-----BEGIN CERTIFICATE-----.*?-----END CERTIFICATE-----" .pem -1 -}}
  {{- printf "%s\n" (replace "\r" "" .) -}}
{{- else -}}
  {{- fail (printf "%s must hold PEM, not base64 or a path; use --set-file %s=ca.crt" .key .key) -}}
{{- end -}}
{{- end -}}

{{/* What the webhook entries and the RBAC for migrated revisions have in common. */}}
{{- define "upgradegate.migration" -}}
group: olm.operatorframework.io
label: olm.operatorframework.io/migrated-from-helm
resources: [clusterextensionrevisions, clusterobjectsets]
statusResources: [clusterextensionrevisions/status, clusterobjectsets/status]
{{- end -}}

{{/* The pause between surveys, or nothing if there are to be none. */}}
{{- define "upgradegate.surveySeconds" -}}
{{- $monitoring := .Values.monitoring -}}
{{- $seconds := $monitoring.surveySeconds | int64 -}}
{{- if and $seconds (or $monitoring.serviceMonitor $monitoring.alerts $monitoring.dashboard) -}}
  {{- $seconds -}}
{{- end -}}
{{- end -}}
